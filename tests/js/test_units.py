"""Runs the JavaScript unit tests, which `node --test` also runs by itself."""

import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name
)
def test_node_unit_tests_pass(node_path, path):
    result = subprocess.run([node_path, "--test", path], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout
