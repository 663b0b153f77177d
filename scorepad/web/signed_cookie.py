"""Client-side state in signed cookies, which needs no storage on the server."""

from dataclasses import dataclass

from flask import Response, after_this_request, current_app, request, url_for
from itsdangerous import BadData, URLSafeSerializer

from scorepad.serialization.codec import FormatError, decode_value, encode_value

MAX_VALUE_LENGTH = 3500  # browsers drop a cookie above 4096 bytes, and some proxies such a header


@dataclass(frozen=True)
class SignedCookie:
    """Stores one dataclass under the URL of `endpoint`. The client can read it but not alter it."""

    endpoint: str

    def load[T](self, model: type[T]) -> T | None:
        """Return the stored value, or None if it is missing, tampered with or not a `model`."""
        try:
            return decode_value(model, self._signer.loads(request.cookies.get(self._name, "")))
        except BadData, FormatError:
            return None

    def save(self, value: object) -> None:
        @after_this_request
        def set_cookie(response: Response) -> Response:
            response.set_cookie(
                self._name,
                self._encode(value),
                max_age=current_app.permanent_session_lifetime,
                path=url_for(self.endpoint),
                secure=request.is_secure,
                httponly=True,
                samesite="Lax",
            )
            return response

    def can_store(self, value: object) -> bool:
        return len(self._encode(value)) <= MAX_VALUE_LENGTH

    def _encode(self, value: object) -> str:
        return self._signer.dumps(encode_value(value, include_defaults=True))

    @property
    def _name(self) -> str:
        return f"{current_app.config['SESSION_COOKIE_NAME']}-{self.endpoint}"

    @property
    def _signer(self) -> URLSafeSerializer:
        return URLSafeSerializer(current_app.config["SECRET_KEY"], salt=self.endpoint)
