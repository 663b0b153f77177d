"""Bid values, and their legality under a game's rules."""

from collections.abc import Iterable, Sequence

from scorepad.spades.rules import Rules

# A trick count, "nil", "blind-nil", or a side's blind bid such as "blind-6".
type Bid = int | str

NIL = "nil"
BLIND_NIL = "blind-nil"


def is_nil(bid: Bid | None) -> bool:
    return bid in (NIL, BLIND_NIL)


def make_blind_bid(trick_count: int) -> Bid:
    return f"blind-{trick_count}"


def is_blind_bid(bid: Bid | None) -> bool:
    """Return whether `bid` is a side's blind bid. A blind nil is not."""
    return isinstance(bid, str) and not is_nil(bid)


def get_bid_tricks(bid: Bid | None) -> int:
    """Return the trick count that `bid` adds to a contract: 0 for a nil or None."""
    if bid is None or is_nil(bid):
        return 0
    return bid if isinstance(bid, int) else int(bid.removeprefix("blind-"))


def compute_contract(bids: Iterable[Bid | None]) -> int:
    """Return the total trick count of one side's `bids`."""
    return sum(map(get_bid_tricks, bids))


def format_bid(bid: Bid) -> str:
    """Return the display text of `bid`: "4", "nil", "blind nil", "blind 6"."""
    return str(bid).replace("-", " ")


def list_bids(rules: Rules, trick_count: int) -> list[Bid]:
    """Return every bid that exists under `rules`, whether or not a given player may make it."""
    numbers = range(1, trick_count + 1)
    bids: list[Bid] = [0 if rules.nil_points is None else NIL, *numbers]
    if rules.nil_points is not None:
        bids.append(BLIND_NIL)
    if rules.blind_bid:
        bids += map(make_blind_bid, numbers)
    return bids


def compute_deficit(scores: Sequence[int], side: int) -> int:
    """Return the points by which `side` trails the leader."""
    return max(scores) - scores[side]


def get_bid_violation(
    rules: Rules, bid: Bid, *, partner_bid: Bid | None, is_last_bid: bool, deficit: int
) -> str | None:
    """Return the reason that `rules` forbid `bid`, or None. Players may record it regardless.

    `partner_bid` is None until the partner has bid. `is_last_bid` is true for a side's last bid.
    """
    is_behind = deficit >= rules.blind_behind
    if bid == BLIND_NIL and (rules.blind_nil == "never" or rules.bidding == "mirror"):
        return "This table plays without blind nil."
    if bid == BLIND_NIL and rules.blind_nil == "behind" and not is_behind:
        return f"Blind nil is for a team {rules.blind_behind} or more behind."
    if is_blind_bid(bid) and rules.blind_bid:
        if not is_behind:
            return f"A blind bid is for a team {rules.blind_behind} or more behind."
        if partner_bid is not None:
            return "A blind bid comes before any other, and replaces the partner’s."
        if get_bid_tricks(bid) < rules.blind_bid.least:
            return f"A blind bid is at least {rules.blind_bid.least}."
    if not is_last_bid:
        return None
    if rules.bidding == "suicide" and not (is_nil(bid) or is_nil(partner_bid)):
        return "In Suicide, one partner must bid nil."
    is_all_nil = is_nil(bid) and (partner_bid is None or is_nil(partner_bid))
    if compute_contract([bid, partner_bid]) < rules.least_bid and not is_all_nil:
        return f"Board is {rules.least_bid}: a team bids at least that."
    return None
