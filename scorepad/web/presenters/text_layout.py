"""Line wrapping for SVG text, which does not wrap.

The viewer's system font is unknown, so widths are those of a wide bold one, DejaVu Sans Bold.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

MAX_PREFERRED_LINES = 2
ASCII_WIDTHS = dict.fromkeys(" ijlI.,:;'", 0.4) | dict.fromkeys("mwMW@%", 1.11)  # in em


class TextBlock(NamedTuple):
    font_size: int
    lines: list[str]


def fit_text(text: str, max_width: int, font_sizes: Sequence[int]) -> TextBlock:
    """Return `text` wrapped at the first of `font_sizes` that needs at most MAX_PREFERRED_LINES.

    If none does, the last size is used, with as many lines as it needs.
    """
    blocks = [TextBlock(size, _wrap_text(text, max_width / size)) for size in font_sizes]
    return next((block for block in blocks if len(block.lines) <= MAX_PREFERRED_LINES), blocks[-1])


def estimate_width(text: str) -> float:
    """Return the approximate width of `text` in em."""
    return sum(map(_estimate_character_width, unicodedata.normalize("NFD", text)))


def _estimate_character_width(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":  # Hangul vowel or final
        return 0
    if character.isascii():
        return ASCII_WIDTHS.get(character, 0.72 if category in ("Ll", "Nd") else 0.87)
    return 1.3 if category == "So" else 1.05  # an emoji; any other script


def _wrap_text(text: str, max_width: float) -> list[str]:
    """Return lines of at most `max_width` em. A word is split only if it is wider than a line."""
    lines = [""]
    for word in re.findall(r"\S+\s*", text):
        for part in [word] if estimate_width(word.rstrip()) <= max_width else word:
            if estimate_width((lines[-1] + part).rstrip()) > max_width:
                lines.append("")
            lines[-1] += part
    return [line.rstrip() for line in lines]
