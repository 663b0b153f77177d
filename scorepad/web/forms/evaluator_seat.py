"""The evaluator form for a seat of a stored game, which supplies everything but the cards."""

from dataclasses import replace

from werkzeug.datastructures import MultiDict

from scorepad.coach.bid_context import build_bid_context
from scorepad.spades.bids import Bid, compute_contract, is_blind_bid, is_nil, list_bids
from scorepad.storage.cells import format_cell_path
from scorepad.storage.entries import Change
from scorepad.storage.record import GameRecord
from scorepad.web.forms.evaluator import DynamicForm, build_bid_field, get_field_bid
from scorepad.web.presenters.coach_board import apply_seat_swaps, get_original_seat


class SeatForm(DynamicForm):
    """The keypad's link names a `seat`; later requests name the `player`, to follow seat swaps."""

    def __init__(self, args: MultiDict[str, str], record: GameRecord) -> None:
        super().__init__(args)
        self.record, game = record, record.game
        self.seat = args.get("seat", default=-1, type=int)
        if (player := args.get("player", type=int)) is not None:
            self.seat = apply_seat_swaps(record.pad.seating, player)
        self.context = build_bid_context(game, record.sheet, self.seat)
        self.player = get_original_seat(record, self.seat)
        self.side, self.player_index = game.locate_seat(self.seat)
        stored_bids = record.sheet.upcoming.hand.bids
        entry = stored_bids[self.side] if stored_bids else None
        self.has_bid = (entry[self.player_index] if isinstance(entry, tuple) else entry) is not None
        # A team bid needs the partner's share, unless the scorepad has it.
        self.partner = None
        if game.rules.bidding == "team" and self.context.partner_bid is None:
            field = build_bid_field("Your partner’s share", list_bids(game.rules, game.trick_count))
            self.partner = self.add_field("partner", field)
            share = get_field_bid(self.partner)
            self.context = build_bid_context(game, record.sheet, self.seat, share)

    @property
    def query_params(self) -> dict[str, str]:
        record = self.record
        bidder = {"game": record.id, "player": str(self.player), "hand_id": str(record.upcoming_id)}
        return bidder | super().query_params

    @property
    def has_seen_cards(self) -> bool:
        """Whether the page has already shown this player cards, which rules out a blind bid."""
        return self.args.get("seen") == str(self.player)

    @property
    def player_names(self) -> dict[int, str]:
        """The names by `player` value, in bidding order."""
        record, line = self.record, self.record.sheet.upcoming
        return {
            get_original_seat(record, seat): record.game.get_seat_name(seat, line.players)
            for seat in record.game.get_bidding_order(line.dealer)
        }

    def find_violation(self, bid: Bid) -> str | None:
        """Return why the rules forbid `bid`, or the partner's share that is entered with it."""
        context, share = self.context, self.partner and get_field_bid(self.partner)
        if (violation := context.get_violation(bid)) or share is None:
            return violation
        partner_seat = context.get_side_seats(0)[1]
        bids = tuple(context.get_all_bids(bid))
        return replace(context, seat=partner_seat, bids=bids).get_violation(share)

    def build_changes(self, bid: Bid) -> tuple[Change, ...]:
        """Return the changes that store `bid`; none if a team bid lacks the partner's share."""
        share = self.context.partner_bid
        values: dict[int | None, Bid] = {self.player_index: bid}
        if is_blind_bid(bid) or not self.context.partners:
            values = {None: bid}
        elif self.partner and share is not None:
            values[1 - self.player_index] = share
            if not (is_nil(bid) or is_nil(share)):
                values = {None: compute_contract([bid, share])}
        elif self.partner and not is_nil(bid):
            values = {}
        hand_id = self.record.upcoming_id
        return tuple(
            Change(format_cell_path(hand_id, "bids", self.side, player_index), None, value)
            for player_index, value in values.items()
        )
