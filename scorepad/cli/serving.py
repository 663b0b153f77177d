"""The `serve` and `demo` commands."""

import errno
import logging
import signal
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import click

from scorepad import paths

DEFAULT_PORT = 8013
ALL_INTERFACES = "0.0.0.0"
THREAD_COUNT = 8
MAX_CONNECTIONS = 480  # a phone keeps one or two open; select() on Windows can watch 512
FILES_PER_CONNECTION = 2  # the socket, and a static file or a spooled request body
RESERVED_FILES = 64  # each thread's database files, templates, imports and standard streams
MAX_REQUEST_BYTES = 64_000_000  # above the largest that any route takes

host_option = click.option(
    "--host", help="The address to listen on.  [default: all; 127.0.0.1 behind a proxy]"
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True
)


@click.command()
@host_option
@port_option
@click.option("--proxy-url", metavar="URL", help="The address of a proxy on this computer.")
def serve(host: str | None, port: int, proxy_url: str | None) -> None:
    """Serve Scorepad to the phones on your network."""
    if proxy_url and not (urlsplit(proxy_url).scheme in ("http", "https") and "//" in proxy_url):
        raise click.BadParameter("give it as https://spades.example.org", param_hint="--proxy-url")
    _run_server(paths.get_data_directory(), host, port, proxy_url and proxy_url.rstrip("/"))


@click.command()
@host_option
@port_option
def demo(host: str | None, port: int) -> None:
    """Serve a few sample games from a temporary directory."""
    from scorepad.serialization import codec, game_file
    from scorepad.storage import database, games, initialization

    with tempfile.TemporaryDirectory(prefix="scorepad-demo-", ignore_cleanup_errors=True) as name:
        with closing(database.connect_database(initialization.init_database(Path(name)))) as db:
            for sample in codec.parse_json((paths.SEEDS_DIRECTORY / "games.json").read_bytes()):
                games.add_game(db, game_file.parse_game(sample))
        click.echo("These games are samples. Nothing that you enter here is kept.")
        _run_server(Path(name), host, port)


def _run_server(
    data_directory: Path, host: str | None, port: int, proxy_url: str | None = None
) -> None:
    import segno

    from scorepad.cli.backup_scheduler import schedule_backups
    from scorepad.storage import database
    from scorepad.web import access, network
    from scorepad.web.app import create_app

    host = host or ("127.0.0.1" if proxy_url else ALL_INTERFACES)
    app = create_app(data_directory)
    server = create_http_server(app, host, port, behind_proxy=bool(proxy_url))
    if host in (ALL_INTERFACES, "::"):
        host = network.find_lan_address() or "localhost"
    origin = proxy_url or f"http://{f'[{host}]' if ':' in host else host}:{server.effective_port}"
    app.config["REACHABLE_URL"] = origin
    with app.app_context():
        link = f"{origin}/?{urlencode({'key': access.get_house_key()})}"

    if sys.stdout.isatty() or sys.stdout.encoding == "utf-8":
        segno.make(link, micro=False).terminal(compact=True, border=2)
    click.echo(f"Scan the code with a phone on this network, or open\n\n    {link}\n")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with schedule_backups(data_directory / database.FILE_NAME), suppress(KeyboardInterrupt):
        click.echo(f"Games are kept in {data_directory}. Ctrl+C stops Scorepad.")
        server.run()


def create_http_server(app: Any, host: str, port: int, behind_proxy: bool = False) -> Any:
    """Return a bound waitress server that is not yet running. Raises ClickException."""
    import socket

    from waitress.server import create_server

    from scorepad.cli.photo_channel import PhotoChannel

    # waitress warns whenever a request is queued, which is normal under load.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listen_socket = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is in use: Scorepad may be running already. "
                f"To use another, run: scorepad serve --port {port % 65535 + 1}"
            ) from None
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    proxy: dict[str, Any] = {
        "trusted_proxy": "127.0.0.1",
        "trusted_proxy_headers": {"x-forwarded-proto", "x-forwarded-host"},
    }
    server: Any = create_server(
        app,
        sockets=[listen_socket],
        threads=THREAD_COUNT,
        connection_limit=_reserve_connections(),
        max_request_body_size=MAX_REQUEST_BYTES,
        ident="Scorepad",
        **(proxy if behind_proxy else {}),
    )
    server.channel_class = PhotoChannel
    return server


def _reserve_connections() -> int:
    """Raise the soft limit on open files, 256 on macOS, to what MAX_CONNECTIONS needs.

    Return the number of connections that fit, which is lower if the hard limit is too low.
    """
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    required = RESERVED_FILES + FILES_PER_CONNECTION * MAX_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    available = required if hard == resource.RLIM_INFINITY else min(required, hard)
    if soft != resource.RLIM_INFINITY and soft < available:
        resource.setrlimit(resource.RLIMIT_NOFILE, (available, hard))
    return max(THREAD_COUNT, (available - RESERVED_FILES) // FILES_PER_CONNECTION)
