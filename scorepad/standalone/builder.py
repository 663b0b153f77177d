"""Builds the standalone edition: static files that work under any path of an https host."""

import gzip
import hashlib
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any, TypedDict

from flask import Flask, render_template

from scorepad import paths
from scorepad.standalone import bundles, packages
from scorepad.standalone.app import Route, create_standalone_app, list_routes
from scorepad.standalone.packages import SOURCE_DIRECTORY, BuildError
from scorepad.web.app import create_app

WORKER_FILE_NAME = "standalone-worker.js"
APP_DIRECTORY_NAMES = ("scorepad", "templates", "static", "seeds")
OUTPUT_NAMES = frozenset(
    {WORKER_FILE_NAME, "index.html", "404.html", "manifest.json", "licenses.txt", ".nojekyll"}
    | {"bundles", "releases", "static"}
)
BASE_PATH_PLACEHOLDER = "/__base__"


class ReleaseFile(TypedDict):
    """A file that the service worker downloads, verifies and caches."""

    path: str
    size: int
    sha256: str
    isCore: bool


def build_standalone(output_directory: Path) -> list[ReleaseFile]:
    """Write the edition to `output_directory`, replacing an earlier build, and return its files.

    Raise BuildError outside a checkout, or if an output name is taken by anything else.
    """
    if paths.IS_INSTALLED:
        raise BuildError("The standalone edition builds from a checkout, not an installed package.")
    taken_names = sorted(name for name in OUTPUT_NAMES if (output_directory / name).exists())
    if taken_names and WORKER_FILE_NAME not in taken_names:
        raise BuildError(
            f"{output_directory} contains {taken_names[0]}, which the build would overwrite. "
            "Name an empty directory or an earlier build."
        )
    with tempfile.TemporaryDirectory() as work_directory_name:
        work_directory = Path(work_directory_name)
        site_directory = work_directory / "site"
        files = _build_site(site_directory, work_directory)
        for name in ("bundles", "releases", "static"):
            shutil.rmtree(output_directory / name, ignore_errors=True)
        shutil.copytree(site_directory, output_directory, dirs_exist_ok=True)
    return files


def _build_site(site_directory: Path, work_directory: Path) -> list[ReleaseFile]:
    root_directory = work_directory / "root"
    pyodide_directory = packages.install_pyodide(work_directory)
    licenses = _create_file_system(root_directory, pyodide_directory)
    worker_directory = _copy_worker(pyodide_directory, work_directory / "worker")
    routes = list_routes(create_app(work_directory / "data"))
    trace = _trace_imports(root_directory, pyodide_directory, worker_directory, routes)
    groups = bundles.group_files(root_directory, set(trace["coreModules"]))

    def write_file(path: str, content: bytes, is_core: bool = True) -> ReleaseFile:
        (site_directory / path).parent.mkdir(parents=True, exist_ok=True)
        (site_directory / path).write_bytes(content)
        digest = hashlib.sha256(content).hexdigest()
        return ReleaseFile(path=path, size=len(content), sha256=digest, isCore=is_core)

    def write_compressed(name: str, content: bytes, is_core: bool = True) -> ReleaseFile:
        # Not ".gz", which some hosts serve with a Content-Encoding and others without.
        path = f"bundles/{name}-{_compute_short_hash(content)}.bin"
        return write_file(path, gzip.compress(content, 9), is_core)

    app = create_standalone_app(work_directory / "data", routes)
    pages = _render_pages(app)
    static_path = str(app.static_url_path).removeprefix("/")
    static_directory = paths.ROOT_DIRECTORY / "static"
    release = {
        "wasm": write_compressed("pyodide", (pyodide_directory / "pyodide.asm.wasm").read_bytes()),
        "bundles": [
            write_compressed(name, bundles.pack_bundle(root_directory, group), "core" in name)
            for name, group in groups.items()
        ],
        "assets": [
            write_file("manifest.json", pages.pop("manifest.json")),
            write_file("licenses.txt", licenses.encode("utf-8-sig"), is_core=False),
            *(
                write_file(f"{static_path}/{path}", (static_directory / path).read_bytes())
                for path in bundles.list_files(static_directory)
            ),
        ],
    }
    for name, content in (pages | {".nojekyll": b""}).items():
        write_file(name, content)
    deferred_modules = [
        bundles.get_module_name(path)
        for path in groups["extras-libraries"] + groups["extras-app"]
        if path.suffix in bundles.MODULE_SUFFIXES
    ]
    config = {
        "routes": routes,
        "deferredModules": deferred_modules,
        "extensionPaths": trace["extensionPaths"],
    }
    _write_worker(site_directory, worker_directory, release | config)
    return [release["wasm"], *release["bundles"], *release["assets"]]  # type: ignore[list-item]


def _create_file_system(root_directory: Path, pyodide_directory: Path) -> str:
    """Fill `root_directory` with the compiled libraries and app, and return their licenses."""
    site_packages = root_directory / bundles.SITE_PACKAGES
    packages.extract_standard_library(pyodide_directory, root_directory / bundles.STANDARD_LIBRARY)
    packages.install_dependencies(site_packages)
    licenses = packages.collect_licenses(site_packages)
    for metadata_directory in list(site_packages.glob("*.dist-info")):
        shutil.rmtree(metadata_directory)
    app_directory = root_directory / bundles.APP_DIRECTORY
    for name in APP_DIRECTORY_NAMES:
        ignore = shutil.ignore_patterns("__pycache__", ".*", "runtime", "training")
        shutil.copytree(paths.ROOT_DIRECTORY / name, app_directory / name, ignore=ignore)
    packages.compile_sources(root_directory / bundles.STANDARD_LIBRARY, root_directory, 2)
    packages.compile_sources(app_directory, root_directory, 0)
    return licenses


def _copy_worker(pyodide_directory: Path, worker_directory: Path) -> Path:
    """Collect the service worker's modules, as .js: some hosts have no media type for .mjs."""
    shutil.copytree(SOURCE_DIRECTORY / "worker", worker_directory)
    for stem in ("pyodide", "pyodide.asm"):
        shutil.copyfile(pyodide_directory / f"{stem}.mjs", worker_directory / f"{stem}.js")
    return worker_directory


def _trace_imports(
    root_directory: Path, pyodide_directory: Path, worker_directory: Path, routes: list[Route]
) -> Any:
    """Run the app under Pyodide in Node.js, and return what trace.js prints."""
    work_directory = worker_directory.parent
    bundle = bundles.pack_bundle(root_directory, bundles.list_files(root_directory))
    (work_directory / "all.bundle").write_bytes(bundle)
    (work_directory / "routes.json").write_text(json.dumps(routes))
    script_path = shutil.copy(SOURCE_DIRECTORY / "trace.js", work_directory)
    output = packages.run_tool("node", script_path, pyodide_directory, directory=work_directory)
    return json.loads(output)


def _render_pages(app: Flask) -> dict[str, bytes]:
    """Return the files that the host serves before a service worker exists, with relative URLs."""
    base_url = f"https://localhost{BASE_PATH_PLACEHOLDER}"
    pages = {"manifest.json": app.test_client().get("/manifest.json", base_url=base_url).text}
    with app.test_request_context(base_url=base_url):
        pages["index.html"] = render_template("standalone/loader.html", worker=WORKER_FILE_NAME)
        pages["404.html"] = render_template("standalone/404.html", worker=WORKER_FILE_NAME)
    return {name: text.replace(BASE_PATH_PLACEHOLDER, ".").encode() for name, text in pages.items()}


def _write_worker(site_directory: Path, worker_directory: Path, release: dict[str, Any]) -> None:
    """Publish the worker under the release's id, so that no cache can mix two releases."""
    sources = b"".join(path.read_bytes() for path in sorted(worker_directory.iterdir()))
    release_id = _compute_short_hash(sources + json.dumps(release).encode())
    release_json = json.dumps({"id": release_id} | release)
    (worker_directory / "release.js").write_text(f"export default {release_json};\n")
    shutil.copytree(worker_directory, site_directory / "releases" / release_id)
    (site_directory / WORKER_FILE_NAME).write_text(f'import "./releases/{release_id}/main.js";\n')


def _compute_short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
