"""Strict JSON encoding and decoding of dataclasses."""

import difflib
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json, to_json

from scorepad.spades.errors import InputError

MAX_VALUE_BYTES = 3_000_000
MAX_QUOTED_KEY_LENGTH = 40
# Pydantic reports an error for each member of a union; these keys get one description instead.
UNION_DESCRIPTIONS = {
    "bids": 'a list with an entry a side, each a bid or a list of bids, like [[3, "nil"], 6]',
    "tricks": "whole numbers: in a hand, a list with an entry a side, like [[5, 0], 8]",
    "boston": 'null, "wins" or a number of points',
}


class FormatError(InputError):
    """The input does not have the required structure. The message names the location."""


def parse_json(text: bytes | str) -> Any:
    """Return the parsed value of `text`. Raises FormatError."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise FormatError(f"Invalid JSON: {error}.", code="invalid-json") from None


def decode_value[T](model: type[T], data: Any) -> T:
    """Return an instance of the dataclass `model` built from parsed JSON. Raises FormatError."""
    # Only in JSON mode does strict validation accept a list for a tuple and a dict for a dataclass.
    if len(text := to_json(data)) > MAX_VALUE_BYTES:
        message = f"A JSON value must be at most {MAX_VALUE_BYTES:,} bytes, got {len(text):,}."
        raise FormatError(message, code="too-large")
    try:
        return get_adapter(model).validate_json(text, strict=True)
    except ValidationError as error:
        raise _convert_error(model, error.errors(include_url=False)[0]) from None


def encode_value(value: object, *, include_defaults: bool = False) -> Any:
    """Return the dataclass instance `value` as JSON-compatible data."""
    adapter = get_adapter(type(value))
    return adapter.dump_python(value, mode="json", exclude_defaults=not include_defaults)


def get_adapter[T](model: type[T]) -> TypeAdapter[T]:
    """Return the shared adapter for `model`. Building one takes milliseconds."""
    return _build_adapter(model)  # type: ignore[arg-type]


_build_adapter = cache(TypeAdapter[Any])


def is_quoted_number(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"-?[0-9]{1,9}", value))


def build_quoted_number_error(path: str, value: str) -> FormatError:
    message = f'{path} has a number in quotes, "{value}". Write numbers without quotes.'
    return FormatError(message, code="quoted-number", field=path)


def _convert_error(model: type, error: ErrorDetails) -> FormatError:
    is_quoted = error["type"] == "int_type" and is_quoted_number(error["input"])
    is_unknown_key = error["type"] == "unexpected_keyword_argument"
    path = ""
    for segment in error["loc"]:
        if isinstance(segment, int):
            path += f"[{segment}]"
            continue
        path += f"{'.' if path else ''}{segment[:MAX_QUOTED_KEY_LENGTH]}"
        if segment in UNION_DESCRIPTIONS and not is_unknown_key:
            if is_quoted:
                break
            message = f"{path} must be {UNION_DESCRIPTIONS[segment]}."
            return FormatError(message, code="wrong-type", field=path)
    if is_quoted:
        return build_quoted_number_error(path, error["input"])
    if is_unknown_key:
        key = str(error["loc"][-1])[:MAX_QUOTED_KEY_LENGTH]
        matches = difflib.get_close_matches(key, set(_iter_keys(model)) - {key}, n=1)
        hint = f"Did you mean “{matches[0]}”?" if matches else "Remove it."
        return FormatError(f"Unknown key {path}. {hint}", code="unknown-key", field=path)
    if error["type"] == "missing":
        return FormatError(f"{path} is required.", code="required", field=path)
    return FormatError(f"{path or 'The value'}: {error['msg']}.", code="wrong-type", field=path)


def _iter_keys(model: type) -> Iterator[str]:
    """Yield the keys of `model` and of every dataclass nested in it."""
    schema = get_adapter(model).json_schema()
    for definition in (schema, *schema.get("$defs", {}).values()):
        yield from definition.get("properties", ())
