import os
import random
import time

import pytest
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from scorepad.storage import database, initialization, keys
from scorepad.web.app import create_app
from tests.helpers.factories import HOUSE_KEY, CsrfClient

pytest_plugins = ["tests.webkit.fixtures"]

BROWSER_FIXTURES = {"browser", "launch_webkit"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.register_profile("thorough", deadline=None, database=None, max_examples=900)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def pytest_xdist_auto_num_workers(config):
    """Return 0, for one process, if the command line names tests; else None, for one per core."""
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else None


def pytest_itemcollected(item):
    if BROWSER_FIXTURES.intersection(item.fixturenames):
        item.add_marker("browser")


@pytest.fixture(autouse=True)
def data_directory(tmp_path, monkeypatch):
    """A temporary data directory, which isolates every test from the developer's own."""
    monkeypatch.setenv("SCOREPAD_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("SCOREPAD_KEY", raising=False)
    return tmp_path / "data"


@pytest.fixture
def db(data_directory):
    connection = database.connect_database(initialization.init_database(data_directory))
    yield connection
    connection.close()


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Shared, since compiling them takes longer than most tests do."""
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture
def seed_deals(data_directory, monkeypatch, request):
    """Make the deals of tables and drills repeatable. They derive from a nonce and the secret."""
    rng = random.Random(request.node.name)
    monkeypatch.setattr("scorepad.play.table.token_hex", lambda size: rng.randbytes(size).hex())
    monkeypatch.setattr("scorepad.play.drill.randbits", rng.getrandbits)
    data_directory.mkdir(mode=0o700, exist_ok=True)
    if not (secret_path := data_directory / keys.COOKIE_SECRET_FILE).exists():
        secret_path.write_text("0" * 64)


@pytest.fixture
def app(data_directory, compiled_templates, seed_deals):
    app = create_app(data_directory, TESTING=True, HOUSE_KEY=HOUSE_KEY)
    app.jinja_env.bytecode_cache = compiled_templates
    app.test_client_class = CsrfClient
    return app


@pytest.fixture
def anonymous_client(app):
    """A client without a key."""
    return app.test_client()


@pytest.fixture
def admin_client(app):
    """A client whose session has the house key."""
    client = app.test_client()
    client.get(f"/manifest.json?key={HOUSE_KEY}")
    return client


@pytest.fixture
def api_client(app):
    """A client that sends the house key as a bearer token."""
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {HOUSE_KEY}"
    return client


@pytest.fixture
def advance_clock(monkeypatch):
    """Freeze `time.time`. Calling the fixture advances it by that many seconds."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])

    def advance(seconds):
        now[0] += seconds

    return advance
