"""Annotations that configure pydantic for the domain dataclasses without importing it."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar


class StrictModel:
    """Base class of dataclasses whose JSON decoding rejects unknown keys and coerces no types."""

    __slots__ = ()
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "strict": True}


class _FailFast:
    """Equivalent of `pydantic.FailFast`, through pydantic's hook for annotation metadata."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[[Any], Any]) -> Any:
        return handler(source) | {"fail_fast": True}


# A tuple whose decoding stops at the first invalid item. Reporting every invalid item can take a
# thousand times the input's size in memory.
type Items[T] = Annotated[tuple[T, ...], _FailFast()]
