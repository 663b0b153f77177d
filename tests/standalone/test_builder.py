"""The builder's checks and its choice of files, and the build itself where there is one."""

import re
import tomllib
from pathlib import PurePosixPath

import pytest
from click.testing import CliRunner

from scorepad import paths
from scorepad.cli import main
from scorepad.standalone import bundles
from scorepad.standalone.packages import SOURCE_DIRECTORY

SITE_PACKAGES = bundles.SITE_PACKAGES


def read_package_names(file_name):
    return set(re.findall(r"^[\w-]+", (SOURCE_DIRECTORY / file_name).read_text(), re.MULTILINE))


def test_every_dependency_is_pinned_or_excluded():
    project = tomllib.loads((paths.ROOT_DIRECTORY / "pyproject.toml").read_text("utf-8"))["project"]
    names = {
        re.match(r"[\w-]+", requirement)[0]
        for requirement in project["dependencies"]
        if "!= 'emscripten'" not in requirement
    }
    assert names <= read_package_names("constraints.txt") | read_package_names("excludes.txt")


def test_directory_with_other_files_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    result = CliRunner().invoke(main, ["build-standalone", str(tmp_path)])
    assert (result.exit_code, "index.html" in result.output) == (1, True)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_missing_tool_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = CliRunner().invoke(main, ["build-standalone", str(tmp_path / "site")])
    assert (result.exit_code, "npm" in result.output) == (1, True)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("path", "size", "expected"),
    [
        ("lib/python3.14/json/__init__.pyc", 1, "core-libraries"),
        ("lib/python3.14/json/tool.pyc", 1, "extras-libraries"),
        (f"{SITE_PACKAGES}/fast/_core.cpython-314-wasm32-emscripten.so", 1, "core-libraries"),
        (f"{SITE_PACKAGES}/fast/table.dat", 1, "core-libraries"),
        (f"{SITE_PACKAGES}/tzdata/zoneinfo/UTC", 1, "extras-libraries"),
        ("app/scorepad/__init__.pyc", 1, "core-app"),
        ("app/scorepad/coach/advice.pyc", 1, "extras-app"),
        ("app/templates/home.html", 1, "core-app"),
        ("app/scorepad/vision/weights.npz", 1_000_000, "extras-app"),
    ],
)
def test_file_goes_into_its_bundle(tmp_path, path, size, expected):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_bytes(bytes(size))
    groups = bundles.group_files(tmp_path, {"json", "fast", "fast._core", "scorepad"})
    assert groups == {expected: [PurePosixPath(path)]}


def test_every_package_in_the_build_is_pinned_and_has_its_license(site_directory):
    licenses = (site_directory / "licenses.txt").read_text("utf-8")
    installed = re.findall(r"^={79}\n(\w+)-(\d\S*)$", licenses, re.MULTILINE)
    constraints = (SOURCE_DIRECTORY / "constraints.txt").read_text()
    pins = re.findall(r"^(\S+)==(\S+)", constraints, re.MULTILINE)
    assert {(name.lower().replace("_", "-"), version) for name, version in installed} == set(pins)
    assert "Mozilla Public License" in licenses
