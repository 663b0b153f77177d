"""Exceptions for rejected input."""


class InputError(ValueError):
    """Base class for rejected input. Nothing was stored.

    `code` identifies the failure for programs and tests. `field` names the input that caused it,
    such as "tricks" or a rule, so that a form can show the message beside that input.
    """

    def __init__(self, message: str, *, code: str, field: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.field = field


class GameValidationError(InputError):
    """Validation error for game data. Forms show the message to players."""
