"""An event's highlights: its closest game, best nil and biggest set."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from scorepad.spades.bids import BLIND_NIL, compute_contract
from scorepad.spades.formatting import format_points
from scorepad.spades.game import Game, get_values
from scorepad.spades.sheet import Sheet, SheetLine

type HighlightKind = Literal["closest", "nil", "set"]

HIGHLIGHT_LABELS: dict[HighlightKind, str] = {
    "closest": "Closest game",
    "nil": "Best nil",
    "set": "Biggest set",
}


class Highlight(NamedTuple):
    kind: HighlightKind
    sort_key: tuple[int, ...]  # higher is better
    game_id: str
    description: str

    @property
    def label(self) -> str:
        return HIGHLIGHT_LABELS[self.kind]


def find_highlights(games: Iterable[tuple[str, Game, Sheet]]) -> list[Highlight]:
    """Return the best highlight of each kind that occurred. The earliest wins a tie."""
    best: dict[HighlightKind, Highlight] = {}
    for game_id, game, sheet in games:
        for highlight in _iter_candidates(game_id, game, sheet):
            if highlight.kind not in best or highlight.sort_key > best[highlight.kind].sort_key:
                best[highlight.kind] = highlight
    return [best[kind] for kind in HIGHLIGHT_LABELS if kind in best]


def _iter_candidates(game_id: str, game: Game, sheet: Sheet) -> Iterator[Highlight]:
    if sheet.winner is not None:
        sides = sorted(range(len(game.sides)), key=sheet.get_rank)[:2]
        winner, runner_up = (game.get_side_name(side, sheet.upcoming.players) for side in sides)
        first, second = (sheet.standings[side].score for side in sides)
        score = f"{format_points(first)} to {format_points(second)}"
        description = f"{winner} beat {runner_up}, {score}"
        yield Highlight("closest", (-abs(first - second),), game_id, description)
    for line in sheet.scored_lines:
        for side in range(len(game.sides)):
            yield from _iter_hand_candidates(game_id, game, sheet, line, side)


def _iter_hand_candidates(
    game_id: str, game: Game, sheet: Sheet, line: SheetLine, side: int
) -> Iterator[Highlight]:
    """Yield nils and sets. The best nil is blind, then decided a game, then came from behind."""
    for item in line.scores[side].items:
        if item.kind == "set":
            contract = compute_contract(get_values(line.hand.bids[side]))
            description = (
                f"{game.get_side_name(side, line.players)} went set on a bid of {contract}"
            )
            yield Highlight("set", (contract, -item.points), game_id, description)
        elif item.kind == "nil-made" and item.player_index is not None:
            is_blind = get_values(line.hand.bids[side])[item.player_index] == BLIND_NIL
            is_decisive = sheet.winner == side and line.number == sheet.scored_lines[-1].number
            totals = zip(line.standings, line.scores, strict=True)
            before = [standing.score - score.points for standing, score in totals]
            deficit = max(before) - before[side]
            name = game.get_seat_name(game.get_seats(side)[item.player_index], line.players)
            description = (
                f"{name} made {'blind ' if is_blind else ''}nil"
                f"{f' from {deficit} behind' if deficit else ''}"
                f"{' to win the game' if is_decisive else ''}"
            )
            yield Highlight("nil", (is_blind, is_decisive, deficit), game_id, description)
