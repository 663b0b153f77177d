"""The app's cookies. A service worker can neither read nor set the browser's own."""

import json
from collections.abc import Iterable
from http.cookies import SimpleCookie
from pathlib import Path


class CookieJar:
    """Cookies by path and name, in a JSON file."""

    def __init__(self, file_path: Path) -> None:
        self._file_path = file_path
        self._values: dict[str, dict[str, str]] = (
            json.loads(file_path.read_bytes()) if file_path.exists() else {}
        )

    def get_header(self, request_path: str) -> str:
        """Return the Cookie header for `request_path`, longest cookie path first."""
        return "; ".join(
            f"{name}={value}"
            for path in sorted(self._values, key=len, reverse=True)
            if f"{request_path}/".startswith(f"{path.rstrip('/')}/")
            for name, value in self._values[path].items()
        )

    def update(self, set_cookie_headers: Iterable[str]) -> None:
        """Apply Set-Cookie headers. A cookie expires only when a response deletes it."""
        previous_json = json.dumps(self._values)
        for header in set_cookie_headers:
            for name, morsel in SimpleCookie(header).items():
                values = self._values.setdefault(morsel["path"] or "/", {})
                if morsel["max-age"] == "0":
                    values.pop(name, None)
                else:
                    values[name] = morsel.coded_value
        if (current_json := json.dumps(self._values)) != previous_json:
            self._file_path.write_text(current_json)
