"""Compass names for the seats, as seen by the user at the bottom of the table."""

# By player count, clockwise from the user.
SEAT_NAMES = {
    2: ("You", "North"),
    3: ("You", "West", "East"),
    4: ("You", "West", "North", "East"),
    5: ("You", "West", "Northwest", "Northeast", "East"),
    6: ("You", "West", "Northwest", "North", "Northeast", "East"),
}


def list_seat_names(user_seat: int, player_count: int = 4) -> list[str]:
    """Return the name of each seat, with "You" at index `user_seat`."""
    return [SEAT_NAMES[player_count][seat - user_seat] for seat in range(player_count)]
