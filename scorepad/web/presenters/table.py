"""The data of a table's page. It is built from a `SeatView`, so it holds no hidden card."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scorepad.play.hand_state import HandState
from scorepad.play.moves import decode_card, encode_card
from scorepad.play.seat_view import SeatView, build_seat_view
from scorepad.play.session import TableSession
from scorepad.spades.bids import Bid, compute_contract, format_bid, is_nil
from scorepad.spades.cards import Card
from scorepad.spades.formatting import format_count
from scorepad.spades.game import Game, get_values
from scorepad.spades.sheet import Sheet, SheetLine


class SeatLabel(NamedTuple):
    """One seat of the felt."""

    name: str
    offset: int  # clockwise from the bottom of the screen
    side: int
    note: str = ""
    bid: Bid | None = None
    tricks_taken: int | None = None
    is_current: bool = False


class CardButton(NamedTuple):
    card: Card
    move: str
    is_held: bool
    is_legal: bool


@dataclass(frozen=True)
class HandPage:
    view: SeatView
    game: Game
    sheet: Sheet
    names: Sequence[str]  # by seat
    seats: Sequence[SeatLabel]

    @property
    def side_names(self) -> list[str]:
        return list_side_names(self.game, self.names)

    @property
    def is_viewers_turn(self) -> bool:
        return bool(self.view.legal_moves) and not self.sheet.ending

    @property
    def card_buttons(self) -> list[CardButton]:
        view = self.view
        return [
            CardButton(card, move, card in view.unplayed_cards, move in view.legal_moves)
            for card, move in zip(view.cards, map(encode_card, view.cards), strict=True)
        ]

    @property
    def prompt(self) -> str:
        """Whose turn it is, and for what."""
        view = self.view
        if view.current_seat is None:
            return "The hand is over"
        if not self.is_viewers_turn:
            action = {"pass": "pass", "play": "play" if view.open_trick else "lead"}
            return f"{self.names[view.current_seat]} to {action.get(view.phase, 'bid')}"
        if view.phase == "pass":
            card_pass = view.passes[-1]
            count = format_count(card_pass.count - len(card_pass.cards), "card")
            return f"Pass {count} to {self.names[card_pass.receiver]}"
        if view.phase == "play":
            return "Your turn" if view.open_trick else "Your lead"
        return "Your bid" if view.phase == "bid" else "Bid blind, or look?"

    @property
    def goal(self) -> str:
        """What the viewer is playing for."""
        view = self.view
        if view.seat is None or view.phase != "play":
            return ""
        if not view.bids:
            return "Take all you can"
        if view.has_clean_nil(view.seat):
            return "Take no tricks"
        goals = [f"Need {view.tricks_needed} more" if view.tricks_needed else "Need no more"]
        if is_nil(view.bids.get(view.seat)):
            goals.insert(0, "Nil is set")
        if view.partner is not None and view.has_clean_nil(view.partner):
            goals.append("Cover the nil")
        return " · ".join(goals)

    def get_progress(self, side: int) -> str:
        """Return a side's bid so far, or its tricks against its bid."""
        view, seats = self.view, self.game.get_seats(side)
        contract = compute_contract(map(view.bids.get, seats))
        if not contract or view.phase == "scored":
            return ""
        if view.phase != "play":
            return f"bid {contract}"
        do_nil_tricks_help = self.game.rules.nil_tricks == "help"
        counted = [seat for seat in seats if do_nil_tricks_help or not is_nil(view.bids.get(seat))]
        return f"{sum(view.tricks_taken[seat] for seat in counted)} of {contract}"


@dataclass(frozen=True)
class TablePage(HandPage):
    version: int
    hand_number: int
    log_number: int  # the value of the "ready" button
    allows_hints: bool
    automatic_move: str | None  # what a bot did for the viewer in their last turn
    is_ready: bool
    replay_numbers: Sequence[int]


def list_player_names(game: Game, viewer: int | None) -> list[str]:
    return ["You" if seat == viewer else game.get_seat_name(seat) for seat in game.seats]


def list_side_names(game: Game, names: Sequence[str]) -> list[str]:
    """Return each side's players, with "You" first."""
    return [
        " & ".join(sorted((names[seat] for seat in game.get_seats(side)), key="You".__ne__))
        for side in range(len(game.sides))
    ]


def build_seat_labels(
    game: Game, viewer: int | None, view: SeatView | None = None, notes: Mapping[int, str] = {}
) -> list[SeatLabel]:
    labels = []
    for seat, name in enumerate(list_player_names(game, viewer)):
        offset = (seat - (viewer or 0)) % len(game.seats)
        is_partner = game.partners and viewer is not None and offset == 2
        note = notes.get(seat, "partner" if is_partner else "")
        label = SeatLabel(name, offset, seat % len(game.sides), note)
        if view:
            label = label._replace(
                bid=view.bids.get(seat),
                tricks_taken=view.tricks_taken[seat] if view.phase in ("play", "scored") else None,
                is_current=seat == view.current_seat,
            )
        labels.append(label)
    return labels


def build_example_labels(names: Sequence[str], bids: Sequence[Bid | None]) -> list[SeatLabel]:
    """Return the labels of a four-player lesson or drill. Both arguments are in bidding order."""
    viewer, labels = names.index("You"), []
    for position, name in enumerate(names):
        offset = (position - viewer) % len(names)
        bid = bids[position] if position < len(bids) else None
        labels.append(SeatLabel(name, offset, offset % 2, "partner" * (offset == 2), bid))
    return labels


def build_line_labels(game: Game, line: SheetLine) -> list[SeatLabel]:
    """Return the labels for a sheet line that has each player's bid and tricks."""
    return [
        label._replace(
            bid=get_values(line.hand.bids[label.side])[seat // len(game.sides)],
            tricks_taken=get_values(line.hand.tricks[label.side])[seat // len(game.sides)],
        )
        for seat, label in enumerate(build_seat_labels(game, None))
    ]


def build_hand_page(hand: HandState, viewer: int, sheet: Sheet) -> HandPage:
    view, game = build_seat_view(hand, viewer), hand.game
    labels = build_seat_labels(game, viewer, view)
    return HandPage(view, game, sheet, list_player_names(game, viewer), labels)


def build_table_page(
    session: TableSession, viewer: int | None, away_seats: Collection[int] = ()
) -> TablePage:
    table, view = session.table, build_seat_view(session.hand, viewer)
    notes = dict.fromkeys(away_seats, "away") | dict.fromkeys(table.stand_in_seats, "bot plays")
    return TablePage(
        view,
        table.game,
        session.sheet,
        list_player_names(table.game, viewer),
        build_seat_labels(table.game, viewer, view, notes),
        version=table.version,
        hand_number=table.earlier_hand_count + table.logs[-1].number,
        log_number=table.logs[-1].number,
        allows_hints=table.allows_hints,
        automatic_move=None if viewer is None else _describe_automatic_move(session, viewer),
        is_ready=viewer in table.ready_seats,
        replay_numbers=[table.earlier_hand_count + log.number for log in session.finished_logs],
    )


def _describe_automatic_move(session: TableSession, seat: int) -> str | None:
    hand, index = session.hand, session.hand.find_last_move(seat)
    if index is None or index not in session.table.logs[-1].automatic:
        return None
    if (card := decode_card(hand.moves[index])) is None:
        return f"bid {format_bid(hand.moves[index])}"
    is_played = any(trick.cards.get(seat) == card for trick in hand.tricks)
    return f"played the {card.name}" if is_played else "passed cards"
