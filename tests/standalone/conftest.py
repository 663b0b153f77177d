"""The browser tests here use the build in the directory that SCOREPAD_STANDALONE_SITE names."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.standalone.phone import TIMEOUT_SECONDS, Phone
from tests.standalone.static_host import StaticHost


@pytest.fixture(scope="session")
def site_directory():
    if not (directory := os.environ.get("SCOREPAD_STANDALONE_SITE")):
        pytest.skip("Slow. Run them with .ci/check-standalone.")
    return Path(directory)


@pytest.fixture(scope="session")
def playwright(site_directory):
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000 / 4)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def installed_profile(playwright, site_directory, tmp_path_factory):
    """A browser profile in which the app is installed, and the port of its host."""
    profile_directory, host = tmp_path_factory.mktemp("profile"), StaticHost(site_directory)
    phone = Phone(playwright, profile_directory, host.url)
    phone.install()
    phone.context.close()
    host.stop()
    return profile_directory, host.port


@pytest.fixture
def host(site_directory, installed_profile):
    """The host of `phone`, stopped."""
    host = StaticHost(site_directory, port=installed_profile[1])
    host.stop()
    yield host
    host.stop()


@pytest.fixture
def phone(playwright, installed_profile, host, tmp_path):
    """A phone at the home page of the installed app, with no games and no network."""
    profile_directory = shutil.copytree(installed_profile[0], tmp_path / "profile", symlinks=True)
    phone = Phone(playwright, profile_directory, host.url)
    phone.page.goto("./")
    yield phone
    phone.context.close()
    shutil.rmtree(profile_directory)
    assert not phone.script_errors
