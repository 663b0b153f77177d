"""Rounds simulated figures to the precision that the sample supports."""

# With several hundred deals, the sampling error is about 0.03 in probability and 4 in points.
PERCENT_STEP = 5
POINTS_STEP = 5


def format_percent(probability: float, step: int = PERCENT_STEP) -> str:
    """Return a percentage rounded to `step`, but never rounded to 0% or 100%."""
    rounded = step * round(100 * probability / step)
    if rounded == 100 and probability < 1:
        return f"over {100 - step}%"
    return f"under {step}%" if rounded == 0 and probability > 0 else f"{rounded}%"


def round_points(points: float) -> int:
    return POINTS_STEP * round(points / POINTS_STEP)
