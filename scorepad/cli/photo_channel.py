"""Receives photos in memory, within a bound. waitress would spool a large one to a file."""

import json
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from waitress.adjustments import Adjustments
from waitress.buffers import OverflowableBuffer
from waitress.utilities import Error

from scorepad.cli.request_spool import SpoolChannel, SpoolParser
from scorepad.web.views.recognition import MAX_PHOTO_BYTES, RECOGNITION_PATH

MAX_BUFFERED_BYTES = 4 * MAX_PHOTO_BYTES  # for all connections together

_open_buffers: WeakSet[_PhotoBuffer] = WeakSet()
_open_buffers_lock = threading.Lock()


class _BufferFullError(Error):
    def to_response(self, ident: str | None = None) -> Any:
        body = {"error": self.body, "code": "too-many-requests", "field": None}
        headers = [("Content-Type", "application/json"), ("Retry-After", "1")]
        return "429 Too Many Requests", headers, json.dumps(body).encode()


class _PhotoBuffer(OverflowableBuffer):
    """Discards the body above either limit. Its length stays that of all the bytes received."""

    def __init__(self) -> None:
        super().__init__(overflow=MAX_PHOTO_BYTES + 1)
        self.byte_count = 0
        self.is_discarded = False
        with _open_buffers_lock:
            _open_buffers.add(self)

    def __len__(self) -> int:
        return self.byte_count

    def append(self, s: bytes) -> None:
        self.byte_count += len(s)
        with _open_buffers_lock:
            total_count = sum(map(len, _open_buffers))
        if self.is_discarded or len(self) > MAX_PHOTO_BYTES or total_count > MAX_BUFFERED_BYTES:
            self.close()
        else:
            super().append(s)

    def close(self) -> None:
        super().close()
        self.buf, self.is_discarded = None, True
        with _open_buffers_lock:
            _open_buffers.discard(self)


class _PhotoParser(SpoolParser):
    path: str
    headers: dict[str, str]
    _photo_buffer: _PhotoBuffer | None = None
    _is_body_skipped = False

    def __init__(self, adj: Adjustments, skip_bytes: Callable[[int], None]) -> None:
        super().__init__(adj)
        self._skip_bytes = skip_bytes

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is None or not self.path.endswith(RECOGNITION_PATH):
            return
        # Closing a connection in mid-upload would reset it before the client reads the response.
        can_respond_early = self.expect_continue or not self.connection_close
        if self.content_length > MAX_PHOTO_BYTES and can_respond_early:
            self.body_rcv, self._is_body_skipped = None, True  # the app responds with 413
            if self.expect_continue:  # the client may never send the body
                self.headers["CONNECTION"] = "close"
        else:
            self.body_rcv.buf = self._photo_buffer = _PhotoBuffer()

    def received(self, data: bytes) -> int:
        byte_count = super().received(data)
        if self._is_body_skipped:
            self._skip_bytes(self.content_length - (len(data) - byte_count))
            return len(data)
        buffer = self._photo_buffer
        is_dropped = buffer is not None and buffer.is_discarded and len(buffer) <= MAX_PHOTO_BYTES
        if self.completed and is_dropped:
            self.error = _BufferFullError("Too many photos at once. Scan again in a moment.")
        return byte_count


class PhotoChannel(SpoolChannel):
    """A connection that never spools a photo, and rejects an oversized one from its headers."""

    _skip_count = 0

    def parser_class(self, adj: Adjustments) -> _PhotoParser:  # type: ignore[override]
        return _PhotoParser(adj, self._skip_bytes)

    def received(self, data: bytes) -> bool:
        skipped_count = min(self._skip_count, len(data))
        self._skip_count -= skipped_count
        return super().received(data[skipped_count:])

    def handle_close(self) -> None:
        super().handle_close()
        if self.request is not None:  # an interrupted upload
            self.request.close()

    def _skip_bytes(self, byte_count: int) -> None:
        self._skip_count = byte_count
