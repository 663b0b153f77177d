"""A static host for a build of the standalone edition."""

import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

BASE_PATH = "/cards/scorepad/"


class StaticHost:
    """Serves `directory` under BASE_PATH as GitHub Pages would, but without compression.

    A request whose path contains one of `blocked_names` gets a 503. `sent_bytes` has each path
    once: an update check, which runs in the background, may fetch the worker's scripts again.
    """

    def __init__(self, directory, port=0):
        self.directory, self.port = directory, port
        self.blocked_names, self.sent_bytes = set(), {}
        self.start()
        self.url = f"http://localhost:{self.port}{BASE_PATH}"

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.host, self.port = self, self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        if self._server.socket.fileno() != -1:
            self._server.shutdown()
            self._server.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        host, path = self.server.host, self.path.partition("?")[0]
        file_path = host.directory / (path.removeprefix(BASE_PATH) or "index.html")
        status = 200
        if not path.startswith(BASE_PATH) or not file_path.is_file():
            status, file_path = 404, host.directory / "404.html"
        if any(name in path for name in host.blocked_names):
            return self.send_error(503)
        etag = f'"{file_path.stat().st_mtime_ns}"'
        if status == 200 and self.headers["If-None-Match"] == etag:
            self.send_response(304)
            return self.end_headers()
        host.sent_bytes[path] = file_path.stat().st_size
        self.send_response(status)
        self.send_header("ETag", etag)
        self.send_header("Content-Type", self.guess_type(file_path))
        self.send_header("Content-Length", file_path.stat().st_size)
        self.end_headers()
        return file_path.open("rb")

    def log_message(self, *_):
        pass
