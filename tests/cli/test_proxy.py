"""The hosting page's nginx block, run as documented but for its ports and certificate."""

import html
import http.client
import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import suppress

import pytest

from scorepad import paths
from tests.helpers.factories import HOUSE_KEY
from tests.helpers.server import ServerProcess

pytestmark = pytest.mark.skipif(
    not (shutil.which("nginx") or os.environ.get("CI")), reason="Install nginx to run this."
)


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def write_nginx_config(data_directory, port, upstream):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run(
        ["openssl", *request.split()], cwd=data_directory, check=True, capture_output=True
    )
    manual = (paths.ROOT_DIRECTORY / "docs" / "hosting.md").read_text(encoding="utf-8")
    server = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    for documented, actual in {
        "443": f"127.0.0.1:{port}",
        "8013": upstream,
        "/etc/ssl/spades": data_directory,
    }.items():
        server = server.replace(documented, str(actual), 2 if documented.startswith("/") else 1)
    buffers = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temp_paths = "".join(f"{name}_temp_path {data_directory}/{name};" for name in buffers)
    http = f"http {{ access_log off; {temp_paths}\n{server} }}"
    settings = f"daemon off; pid {data_directory}/pid; events {{}} {http}"
    (data_directory / "nginx.conf").write_text(settings)


@pytest.fixture
def port(data_directory, tmp_path):
    port, upstream = find_free_port(), find_free_port()
    write_nginx_config(tmp_path, port, upstream)
    command = ["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]
    with (
        ServerProcess(
            data_directory, "serve", "--proxy-url", f"https://localhost:{port}", port=upstream
        ),
        subprocess.Popen(command) as nginx,
    ):
        for _ in range(200):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield port
        nginx.terminate()


def test_a_game_can_be_started_and_shared_through_https(port, tmp_path):
    origin, headers = f"https://localhost:{port}", {}
    ssl_context = ssl.create_default_context(cafile=tmp_path / "cert.pem")

    def send_request(method, path, body=None):
        connection = http.client.HTTPSConnection("localhost", port, context=ssl_context)
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        if cookie := response.getheader("Set-Cookie"):
            assert "Secure" in cookie
            headers["Cookie"] = cookie.partition(";")[0]
        return response

    send_request("GET", f"/?key={HOUSE_KEY}")
    token = re.search(r'name="csrf_token" value="(.*?)"', send_request("GET", "/").read().decode())[
        1
    ]
    headers |= {"X-CSRFToken": token, "Referer": f"{origin}/"}
    game = send_request("POST", "/games").getheader("Location")
    assert f"{origin}{game}?key=" in html.unescape(
        send_request("GET", f"{game}/invite").read().decode()
    )
