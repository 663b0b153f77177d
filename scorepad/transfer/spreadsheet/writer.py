"""CSV export. Columns are seats, so games with different players share one header."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from operator import attrgetter
from typing import Literal

from pydantic_core import to_json

from scorepad.serialization.codec import FormatError, encode_value
from scorepad.spades.bids import Bid, format_bid
from scorepad.spades.game import Game, Hand, Standing
from scorepad.spades.model import Items, StrictModel
from scorepad.spades.sheet import compute_sheet
from scorepad.transfer.spreadsheet.cells import escape_formula

# Without it, Excel reads UTF-8 as the system code page and corrupts non-ASCII names.
BYTE_ORDER_MARK = "\ufeff"


def _build_headings(owner: str) -> list[str]:
    return [owner, f"{owner} bid", f"{owner} tricks", f"{owner} score"]


HEADINGS = [
    *("Game", "Date", "Hand"),
    *(column for seat in "1234" for column in _build_headings(f"Player {seat}")),
    *(column for side in "AB" for column in _build_headings(f"Team {side}")),
    *(column for seat in "56" for column in _build_headings(f"Player {seat}")),
    *("Seating", "Game id", "UTC offset", "Hand details", "Game details", "Rules"),
]
COLUMNS = {heading: index for index, heading in enumerate(HEADINGS)}
# The index of each owner's name column, which its other columns follow.
SEAT_COLUMNS = [COLUMNS[f"Player {seat}"] for seat in "123456"]
TEAM_COLUMNS = [COLUMNS[f"Team {side}"] for side in "AB"]
BID_OFFSET, TRICKS_OFFSET, SCORE_OFFSET = 1, 2, 3
PARTNER_BID_COLUMNS, PARTNER_TRICK_COLUMNS = (
    [
        slice(first + offset, second + offset + 1, second - first)
        for first, second in (SEAT_COLUMNS[0:4:2], SEAT_COLUMNS[1:4:2])
    ]
    for offset in (BID_OFFSET, TRICKS_OFFSET)
)


@dataclass(frozen=True)
class GameDetails(StrictModel):
    """The game fields that have no column of their own."""

    first_dealer: int | None = None
    stopped: Literal["leader", "no-result"] | None = None
    starts: Items[Standing | None] = ()
    side_names: Items[str | None] = ()  # in cutthroat, which has no team columns
    final_scores: Items[int] = ()
    online: bool = False
    bot_seats: Items[int] = ()

    @classmethod
    def from_game(cls, game: Game) -> GameDetails:
        starts = tuple(side.start for side in game.sides)
        names = () if game.partners else tuple(side.name for side in game.sides)
        copied = {name: getattr(game, name) for name in COPIED_FIELDS}
        return cls(starts=starts * any(starts), side_names=names * any(names), **copied)

    def apply_to(self, game: Game) -> Game:
        if not {len(self.starts), len(self.side_names)} <= {0, len(game.sides)}:
            raise FormatError(
                f"Give one entry for each of the {len(game.sides)} sides.", code="wrong-length"
            )
        sides = tuple(
            replace(
                side,
                start=self.starts[index] if self.starts else None,
                name=self.side_names[index] if self.side_names else side.name,
            )
            for index, side in enumerate(game.sides)
        )
        return replace(game, sides=sides, **{name: getattr(self, name) for name in COPIED_FIELDS})


# The fields of Game with no column. GameDetails must declare each one, or the export fails.
COPIED_FIELDS = [
    f.name for f in fields(Game) if f.name not in ("sides", "started", "rules", "hands")
]
_get_details = attrgetter(*(f.name for f in fields(Hand) if f.name not in ("bids", "tricks")))
NO_DETAILS = _get_details(Hand())


def write_csv(games: Iterable[tuple[str, Game]]) -> Iterator[str]:
    """Yield the header, then one chunk of CSV text for each id and game."""
    yield BYTE_ORDER_MARK + _format_rows([HEADINGS])
    for game_number, (game_id, game) in enumerate(games, start=1):
        yield _format_rows(_build_rows(game_number, game_id, game))


def _format_rows(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _build_rows(game_number: int, game_id: str, game: Game) -> list[list[object]]:
    sheet = compute_sheet(game)
    assert game.started, "game.started is set for stored games"
    template: list[object] = [""] * len(HEADINGS)
    template[:2] = game_number, game.started.replace(tzinfo=None).isoformat(sep=" ")
    side_columns = TEAM_COLUMNS if game.partners else SEAT_COLUMNS
    if game.partners:
        for column, team in zip(TEAM_COLUMNS, game.sides, strict=True):
            template[column] = escape_formula(team.name or "")

    rows, named_players = [], None
    for line in sheet.lines or [sheet.upcoming]:
        players, hand = game.players if line.number == 1 else line.players, line.hand
        if players != named_players:
            named_players = players
            for column, name in zip(SEAT_COLUMNS, players, strict=False):
                template[column] = escape_formula(name or "")
        rows.append(row := template.copy())
        row[COLUMNS["Hand"]] = line.number
        # A side's value goes under its team, so that no player's figure is invented.
        for side, bids in enumerate(hand.bids):
            if isinstance(bids, tuple):
                row[PARTNER_BID_COLUMNS[side]] = _format_bid(bids[0]), _format_bid(bids[1])
            else:
                row[side_columns[side] + BID_OFFSET] = _format_bid(bids)
        for side, tricks in enumerate(hand.tricks):
            if isinstance(tricks, tuple):
                row[PARTNER_TRICK_COLUMNS[side]] = tricks
            else:
                row[side_columns[side] + TRICKS_OFFSET] = tricks
        if line.scores or game.final_scores:
            for column, standing in zip(side_columns, line.standings, strict=False):
                row[column + SCORE_OFFSET] = standing.score
        if _get_details(hand) != NO_DETAILS:
            row[COLUMNS["Hand details"]] = _format_json(replace(hand, bids=(), tricks=()))

    for heading, text in {
        "Seating": f"{'partners' if game.partners else 'cutthroat'} for {len(game.seats)}",
        "Game id": escape_formula(game_id),
        "UTC offset": f"UTC{game.started:%z}",
        "Game details": _format_json(GameDetails.from_game(game)),
        "Rules": to_json(game.rules).decode(),
    }.items():
        rows[0][COLUMNS[heading]] = text
    return rows


@cache  # there are few bids, and two hundred thousand cells in a long export
def _format_bid(bid: Bid | None) -> str:
    return "" if bid is None else format_bid(bid)


def _format_json(value: object) -> str:
    return to_json(encode_value(value)).decode()
