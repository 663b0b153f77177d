import os
import shutil

import pytest


@pytest.fixture(scope="session")
def node_path():
    path = shutil.which("node")
    if not path and not os.environ.get("CI"):
        pytest.skip("Node.js is not installed.")
    return path or "node"
