"""The kind of values in a sample of one column's cells."""

from collections.abc import Sequence

from scorepad.transfer.spreadsheet import cells

type Samples = Sequence[list[str]]  # each column's cells


def get_values(sample: list[str]) -> list[str]:
    return [cell for cell in sample if cell not in cells.BLANK_VALUES]


def get_numbers(sample: list[str]) -> list[int]:
    """Return the numbers in `sample`, or none if most of its values are not numbers."""
    values = get_values(sample)
    numbers = [number for number in map(cells.match_points, values) if number is not None]
    return numbers if len(numbers) * 2 >= len(values) else []


def get_pairs(sample: list[str]) -> list[tuple[str, str]]:
    """Return the pairs such as "6/7" in `sample`, or none if most of its values are not pairs."""
    values = get_values(sample)
    pairs = [pair for pair in map(cells.split_pair, values) if pair[1]]
    return pairs if len(pairs) * 2 >= len(values) else []


def is_text(sample: list[str]) -> bool:
    return bool(get_values(sample)) and not get_numbers(sample)


def is_bids(sample: list[str]) -> bool:
    try:
        bids = [cells.parse_bid(value, board=1) for value in get_values(sample)]
    except ValueError:
        return False
    return bool(bids) and all(isinstance(bid, str) or bid in range(14) for bid in bids)
