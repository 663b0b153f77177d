"""The real `scorepad` command, serving on loopback in a process of its own."""

import http.client
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.helpers.factories import HOUSE_KEY

SCOREPAD_COMMAND = [sys.executable, "-m", "scorepad.cli"]


def read_memory_mb(process, measure):
    """Return the memory field `measure` of /proc/PID/status, or 0 if the process has exited."""
    match = re.search(rf"{measure}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(match[1]) * 1024 / 1e6 if match else 0


class ServerProcess:
    def __init__(self, data_directory, *arguments, port=0):
        self.process = subprocess.Popen(
            [
                *SCOREPAD_COMMAND,
                *(arguments or ["serve"]),
                "--host",
                "127.0.0.1",
                "--port",
                str(port),
            ],
            env=os.environ | {"SCOREPAD_DATA": str(data_directory), "SCOREPAD_KEY": HOUSE_KEY},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.output = ""
        for line in self.process.stdout:
            self.output += line
            if "Ctrl+C" in line:
                break
        self.port = port or int(re.search(r":(\d+)/", self.output)[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()

    def read_memory_mb(self, measure="VmRSS"):
        return read_memory_mb(self.process, measure)

    def connect(self):
        return Connection("127.0.0.1", self.port, timeout=30)


class Connection(http.client.HTTPConnection):
    def send_json(self, method, path, body=None):
        """Return the response's status and body, which is parsed if it is JSON."""
        headers = {"Authorization": f"Bearer {HOUSE_KEY}", "Content-Type": "application/json"}
        self.request(method, path, body and json.dumps(body), headers)
        response = self.getresponse()
        content = response.read()
        is_json = "json" in response.getheader("Content-Type", "")
        return response.status, json.loads(content) if is_json else content.decode()
