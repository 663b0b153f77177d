"""Pyodide from npm and the app's dependencies from PyPI, at the versions pinned in runtime/."""

import shutil
import subprocess
import tomllib
import zipfile
from pathlib import Path

from scorepad import paths

SOURCE_DIRECTORY = Path(__file__).parent / "runtime"
PYTHON_VERSION = "3.14"
PYODIDE_PLATFORM = "wasm32-pyemscripten_2026_0"
UNUSED_FILE_PATTERNS = (
    *("bin", "share", ".lock", "**/tests", "**/*.pyi", "**/*.pxd", "**/*.c", "**/py.typed"),
    *("markupsafe/*.so", "numpy/_core/include", "numpy/**/lib/*.a", "numpy/**/*_tests.*.so"),
    *("numpy/f2py", "numpy/testing", "numpy/_pyinstaller", "numpy/random/_examples"),
    *("werkzeug/debug/shared", "wtforms/locale"),
)


class BuildError(Exception):
    """The standalone edition could not be built. The message names the cause."""


def run_tool(name: str, *arguments: str | Path, directory: Path | None = None) -> str:
    """Return the tool's standard output. Raise BuildError if it is missing or fails."""
    if not (executable := shutil.which(name)):
        raise BuildError(f"The build needs {name}, which is not on PATH.")
    process = subprocess.run(
        [executable, *arguments], cwd=directory, capture_output=True, encoding="utf-8"
    )
    if process.returncode:
        raise BuildError(f"{name} {arguments[0]} failed:\n{process.stderr[-4000:]}")
    return process.stdout


def install_pyodide(work_directory: Path) -> Path:
    """Return the directory of the installed npm package."""
    shutil.copy(SOURCE_DIRECTORY / "package.json", work_directory)
    options = ("--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
    run_tool("npm", "install", *options, directory=work_directory)
    return work_directory / "node_modules" / "pyodide"


def extract_standard_library(pyodide_directory: Path, target_directory: Path) -> None:
    with zipfile.ZipFile(pyodide_directory / "python_stdlib.zip") as archive:
        archive.extractall(target_directory)


def install_dependencies(target_directory: Path) -> None:
    """Install the dependencies of pyproject.toml that apply to Pyodide, without unused files."""
    project = tomllib.loads((paths.ROOT_DIRECTORY / "pyproject.toml").read_text("utf-8"))
    excludes_path = SOURCE_DIRECTORY / "excludes.txt"
    command = (
        *("pip", "install", "--only-binary", ":all:", "--link-mode", "copy"),
        *("--target", target_directory, "--python-version", PYTHON_VERSION),
        *("--constraints", SOURCE_DIRECTORY / "constraints.txt"),
    )
    requirements = project["project"]["dependencies"]
    pyodide_options = ("--python-platform", PYODIDE_PLATFORM, "--excludes", excludes_path)
    run_tool("uv", *command, *pyodide_options, *requirements, "tzdata")
    run_tool("uv", *command, "--python-platform", "linux", "markupsafe")
    for pattern in UNUSED_FILE_PATTERNS:
        for path in list(target_directory.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def collect_licenses(site_packages: Path) -> str:
    """Return the license texts of the runtime and of every installed distribution."""
    sections = [path.read_text("utf-8") for path in sorted(SOURCE_DIRECTORY.glob("licenses/*"))]
    for metadata_directory in sorted(site_packages.glob("*.dist-info")):
        license_paths = sorted(
            path
            for path in metadata_directory.rglob("*")
            if path.is_file()
            and path.relative_to(metadata_directory).parts[0].upper().startswith(("LICEN", "COPY"))
        )
        texts = [path.read_text("utf-8") for path in license_paths] or [
            (metadata_directory / "METADATA").read_text("utf-8").partition("\n\n")[0]
        ]
        sections.append("\n\n".join([metadata_directory.stem, *texts]))
    return f"\n\n{'=' * 79}\n".join(sections)


def compile_sources(directory: Path, root_directory: Path, optimization_level: int) -> None:
    """Replace each source file under `directory` with bytecode for Pyodide's Python version."""
    run_tool(
        *("uv", "run", "--no-project", "--python", PYTHON_VERSION, "python"),
        *("-X", "no_debug_ranges", "-m", "compileall", "-q", "-b", "-j", "0"),
        *("-o", str(optimization_level), "--invalidation-mode", "unchecked-hash"),
        *("-s", root_directory, "-p", "/", directory),
    )
    for path in list(directory.rglob("*.py")):
        path.unlink()
