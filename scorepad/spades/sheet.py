"""The score sheet: every score, dealer and winner, as one pure function of the game."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from scorepad.spades.bids import Bid
from scorepad.spades.ending import (
    Ending,
    counts_as_set,
    find_ending,
    find_leader,
    has_elimination,
    is_eliminated,
)
from scorepad.spades.formatting import format_count
from scorepad.spades.game import Adjustment, Game, Hand, SideBids, SideTricks, Standing, get_values
from scorepad.spades.rules import Rules
from scorepad.spades.scoring import ScoreItem, SideScore, score_side

# Each side's score for a hand, and its standing after it.
type HandResult = tuple[tuple[SideScore, ...], tuple[Standing, ...]]
# Takes a side's bids, tricks and bags, and returns its score and that score's points.
type EntryScorer = Callable[[SideBids, SideTricks, int], tuple[SideScore, int]]


class SheetLine(NamedTuple):
    number: int
    hand: Hand
    dealer: int
    players: tuple[str | None, ...]  # by seat
    scores: tuple[SideScore, ...]  # by side; empty if the hand does not count
    standings: tuple[Standing, ...]  # after the hand


class Sheet(NamedTuple):
    lines: tuple[SheetLine, ...]  # one per hand
    upcoming: SheetLine  # the unfinished last hand, or else the next hand
    ending: Ending | None
    eliminated: frozenset[int]

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.upcoming.standings

    @property
    def scored_lines(self) -> list[SheetLine]:
        """The finished hands that count."""
        lines = [line for line in self.lines if line.scores]
        return lines[:-1] if lines and not lines[-1].hand.finished else lines

    @property
    def winner(self) -> int | None:
        return self.ending.winner if self.ending else None

    def get_rank(self, side: int) -> int:
        """Return the rank of `side`, from 1: the winner first, eliminated last, ties equal."""
        sort_keys = [
            (other == self.winner, other not in self.eliminated, standing.score)
            for other, standing in enumerate(self.standings)
        ]
        return 1 + sum(sort_key > sort_keys[side] for sort_key in sort_keys)


def compute_sheet(game: Game) -> Sheet:
    """Return the sheet of a validated game.

    Hands after the ending have no scores. Nor has an unfinished hand, unless the game was stopped
    during it: its penalties in points then count.
    """
    standings = tuple(side.start or Standing() for side in game.sides)
    dealer, players = game.opening_dealer, game.players
    rules, trick_count = game.rules, game.trick_count
    score_entry, can_eliminate = _get_entry_scorer(rules, trick_count), has_elimination(rules)
    set_histories: list[list[bool]] = [[] for _ in game.sides]
    eliminated: set[int] = set()
    ending = None
    lines = []

    for number, hand in enumerate(game.hands, start=1):
        if hand.dealer is not None:
            dealer = hand.dealer
        for takeover in hand.takeovers:
            players = (*players[: takeover.seat], takeover.player, *players[takeover.seat + 1 :])
        scores: tuple[SideScore, ...] = ()
        if hand.finished and not ending:
            skips_bidding = game.skips_bidding(number)
            if hand.points or hand.adjustments or skips_bidding:
                scores, standings = _score_hand(rules, trick_count, skips_bidding, hand, standings)
            else:
                scores, standings = _score_plain_hand(score_entry, hand, standings)
            totals = [standing.score for standing in standings]
            boston_side = None
            for side, score in enumerate(scores):
                if score.is_boston:
                    boston_side = side
                if can_eliminate:
                    set_histories[side].append(counts_as_set(rules, score))
                    if is_eliminated(rules, totals[side], set_histories[side]):
                        eliminated.add(side)
            ending = find_ending(
                rules, totals, number, eliminated=eliminated, boston_side=boston_side
            )
        elif game.stopped and not ending and any(item.points for item in hand.adjustments):
            scores, standings = _score_points(hand, standings)
        lines.append(SheetLine(number, hand, dealer, players, scores, standings))
        dealer = (dealer + 1) % len(players)

    if game.final_scores:
        standings = tuple(map(Standing, game.final_scores))
    if (game.stopped or game.final_scores) and not ending:
        leader = find_leader([standing.score for standing in standings], eliminated)
        winner = None if game.stopped == "no-result" else leader
        ending = Ending(winner, "stopped" if game.stopped else "final-scores")
    if lines and not lines[-1].hand.finished:
        upcoming = lines[-1]
    else:
        upcoming = SheetLine(len(lines) + 1, Hand(), dealer, players, (), standings)
    return Sheet(tuple(lines), upcoming, ending, frozenset(eliminated))


@lru_cache(maxsize=8)
def _get_entry_scorer(rules: Rules, trick_count: int) -> EntryScorer:
    """Return a cached scorer for `rules`, so that they are hashed once a sheet and not once a hand.

    Each write recomputes a sheet in which one hand has changed, and an import or export scores
    the same few thousand entries again and again.
    """

    @lru_cache(maxsize=8192)
    def score_entry(bids: SideBids, tricks: SideTricks, bags: int) -> tuple[SideScore, int]:
        score = score_side(
            rules,
            cast("tuple[Bid, ...]", get_values(bids)),
            cast("tuple[int, ...]", get_values(tricks)),
            bags,
            trick_count=trick_count,
        )
        return score, score.points

    return score_entry


# Looking a standing up is five times as fast as creating a frozen dataclass.
_get_standing = lru_cache(maxsize=8192)(Standing)


def _score_plain_hand(
    score_entry: EntryScorer, hand: Hand, standings: tuple[Standing, ...]
) -> HandResult:
    """Return the result of a finished hand with bids and no adjustments."""
    scores, new_standings = [], []
    for side, standing in enumerate(standings):
        score, points = score_entry(hand.bids[side], hand.tricks[side], standing.bags)
        scores.append(score)
        new_standings.append(_get_standing(standing.score + points, score.bags))
    return tuple(scores), tuple(new_standings)


def _score_hand(
    rules: Rules, trick_count: int, skips_bidding: bool, hand: Hand, standings: tuple[Standing, ...]
) -> HandResult:
    """Return each side's score for a finished hand, adjustments included, and its new standing."""
    if hand.points:
        return _score_points(hand, standings)
    tricks = [cast("tuple[int, ...]", get_values(entry)) for entry in hand.tricks]
    moved_tricks, adjustment_items = resolve_adjustments(hand, tricks)
    set_sides = {adjustment.side for adjustment in hand.adjustments if adjustment.set}
    scores = []
    for side, standing in enumerate(standings):
        bids = () if skips_bidding else cast("tuple[Bid, ...]", get_values(hand.bids[side]))
        score = score_side(
            rules,
            bids,
            tricks[side],
            standing.bags,
            trick_count=trick_count,
            moved_tricks=moved_tricks[side],
            is_forced_set=side in set_sides,
        )
        if adjustment_items[side]:
            score = score._replace(items=(*score.items, *adjustment_items[side]))
        scores.append(score)
    return _add_scores(standings, scores)


def _score_points(hand: Hand, standings: tuple[Standing, ...]) -> HandResult:
    """Return the result of a hand without tricks: its `points`, if any, and its point penalties."""
    items = [[ScoreItem("points", "points", points)] for points in hand.points]
    items = items or [[] for _ in standings]
    for adjustment in hand.adjustments:
        if adjustment.points:
            items[adjustment.side].append(_score_point_adjustment(adjustment))
    scores = [
        SideScore(tuple(side_items), 0, standing.bags, is_boston=False)
        for side_items, standing in zip(items, standings, strict=True)
    ]
    return _add_scores(standings, scores)


def _add_scores(standings: tuple[Standing, ...], scores: Sequence[SideScore]) -> HandResult:
    return tuple(scores), tuple(
        Standing(standing.score + score.points, score.bags)
        for standing, score in zip(standings, scores, strict=True)
    )


def _score_point_adjustment(adjustment: Adjustment) -> ScoreItem:
    default_note = "bonus" if adjustment.points > 0 else "penalty"
    return ScoreItem("ruling", adjustment.note or default_note, adjustment.points)


def resolve_adjustments(
    hand: Hand, tricks: Sequence[tuple[int, ...]]
) -> tuple[list[int], list[list[ScoreItem]]]:
    """Return, for each side, the net tricks moved to it and the items of its adjustments."""
    moved_tricks = [0] * len(tricks)
    items: list[list[ScoreItem]] = [[] for _ in tricks]
    remaining_tricks = [sum(taken) for taken in tricks]
    for adjustment in hand.adjustments:
        note = adjustment.note or "penalty"
        if adjustment.points:
            items[adjustment.side].append(_score_point_adjustment(adjustment))
        if adjustment.set:
            items[adjustment.side].append(ScoreItem("ruling", f"{note}, set", 0))
        if adjustment.tricks:
            count = min(adjustment.tricks, remaining_tricks[adjustment.side])
            remaining_tricks[adjustment.side] -= count
            transfers = (adjustment.side, -count, "gave"), (adjustment.receiver, count, "got")
            for side, delta, verb in transfers:
                moved_tricks[side] += delta
                label = f"{note}, {verb} {format_count(count, 'trick')}"
                items[side].append(ScoreItem("ruling", label, 0))
    return moved_tricks, items
