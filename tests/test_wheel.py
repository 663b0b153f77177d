"""An installed Scorepad has its pages with it, and keeps its games outside the installation."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from scorepad import paths

SCRIPT = """
import scorepad, scorepad.paths as paths
page = scorepad.create_app().test_client().get("/learn")
print(paths.IS_INSTALLED, page.status_code, (paths.SEEDS_DIRECTORY / "games.json").exists())
print(paths.get_data_directory())
import scorepad.vision.network
assert scorepad.vision.network.load_weights()
"""


@pytest.mark.skipif(not shutil.which("uv"), reason="Install uv to build the wheel.")
def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run(
        ["uv", "build", "--quiet", "--wheel", "-o", tmp_path, paths.ROOT_DIRECTORY], check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    home = dict.fromkeys(
        ["HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], tmp_path / "home"
    )
    environment = os.environ | home | {"SCOREPAD_DATA": ""}
    output_lines = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path / "site", env=environment, text=True
    ).splitlines()
    assert output_lines[0] == "True 200 True"
    assert output_lines[1].startswith(str(tmp_path / "home"))
