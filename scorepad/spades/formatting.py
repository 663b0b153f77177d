"""Number formatting for display."""

ORDINALS = (
    *("first", "second", "third", "fourth", "fifth"),
    *("sixth", "seventh", "eighth", "ninth", "tenth"),
)
ORDINAL_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


def format_count(count: int, noun: str) -> str:
    """Return `count` with the singular or plural of `noun`: "1 bag", "2 bags"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def format_ordinal(number: int) -> str:
    """Return the ordinal of `number`: "fifth", "tenth", "12th", "21st"."""
    if number <= len(ORDINALS):
        return ORDINALS[number - 1]
    suffix = "th" if number % 100 in (11, 12, 13) else ORDINAL_SUFFIXES.get(number % 10, "th")
    return f"{number}{suffix}"


def format_points(points: int) -> str:
    """Return `points` with a Unicode minus sign, which is as wide as a digit."""
    return str(points).replace("-", "−")


def format_signed(points: int) -> str:
    """Return `points` with an explicit sign: "+72", "−70"."""
    return f"+{points}" if points > 0 else format_points(points)
