"""An error response for a request body that waitress cannot write to its temporary file.

waitress spools a body above 512 KB before the app sees the request. With the disk full, it would
close the connection, and the browser would report a network failure.
"""

from contextlib import suppress

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error


class _SpoolError(Error):
    code = 503
    reason = "Service Unavailable"


class _SpoolBuffer(OverflowableBuffer):
    """Discards the rest of the body after a failed write: a browser reads no response earlier."""

    write_error: OSError | None = None

    def append(self, s: bytes) -> None:
        if self.write_error:
            return
        try:
            super().append(s)
        except OSError as error:
            self.write_error = error
            with suppress(OSError):  # closing flushes, which fails again
                self.close()
            self.buf = None


class SpoolParser(HTTPRequestParser):
    _buffer: _SpoolBuffer | None = None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = self._buffer = _SpoolBuffer(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        byte_count = super().received(data)
        if self.completed and self._buffer is not None and (error := self._buffer.write_error):
            self.error = _SpoolError(
                f"The computer could not store the upload ({error.strerror}). "
                "Nothing was changed. Free some disk space and try again."
            )
        return byte_count


class SpoolChannel(HTTPChannel):
    """A connection that answers 503, with the cause, if a request body cannot be spooled."""

    parser_class = SpoolParser
