"""The form that changes the rules of a game in play."""

from dataclasses import replace

from wtforms import FieldList, HiddenField, SelectField

from scorepad.spades.game import Game, Hand, get_values, is_complete
from scorepad.storage import entries
from scorepad.storage.cells import (
    Cells,
    format_cell_path,
    get_hand_cells,
    get_setup_cells,
    parse_cell_path,
)
from scorepad.storage.record import GameRecord
from scorepad.web.forms.editing import EditForm
from scorepad.web.forms.fields import parse_bid
from scorepad.web.forms.rules import RulesForm
from scorepad.web.forms.seating import SEAT_LIST_OPTIONS


class GameRulesForm(RulesForm, EditForm):
    """Turning off `first_hand_bids_itself` after hand 1 also needs that hand's `first_bids`."""

    previewed = HiddenField()  # identifies the outcome that the user was last asked to confirm
    first_bids = FieldList(
        SelectField(coerce=parse_bid, choices=(), validate_choice=False), **SEAT_LIST_OPTIONS
    )
    needs_first_bids = False

    def edits_cell(self, cell: str) -> bool:
        return cell == "rules" or (self.needs_first_bids and parse_cell_path(cell).field == "bids")

    def get_cells(self, record: GameRecord) -> Cells:
        """Return the setup cells with the form's rules, and any bids that hand 1 then needs."""
        game = replace(record.game, rules=self.get_rules())
        self.needs_first_bids = _lacks_first_bids(game)
        cells = get_setup_cells(game)
        if self.needs_first_bids:
            cells |= self._get_first_bid_cells(record)
        return cells

    def preview_changes(self, record: GameRecord, new_cells: Cells) -> GameRecord | None:
        """Return the rescored game to confirm, or None if it is unaffected or already confirmed."""
        changes = self.build_changes(_get_current_cells(record), new_cells)
        rescored, applied_changes = entries.apply_changes(record, changes)
        outcome = repr((rescored.game.rules, rescored.sheet.standings))
        if not (applied_changes and record.sheet.scored_lines) or self.previewed.data == outcome:
            return None
        self.previewed.data = outcome
        return rescored

    def fill_game(self, record: GameRecord) -> None:
        self.fill_rules(record.game.rules)
        self.set_seen_cells(_get_current_cells(record))

    def _get_first_bid_cells(self, record: GameRecord) -> Cells:
        """Return a bid per side. Each defaults to the tricks taken, which keeps the score."""
        cells = {}
        for side, tricks in enumerate(record.game.hands[0].tricks):
            field = self.first_bids[side]
            field.choices = {bid: str(bid) for bid in range(1, record.game.trick_count + 1)}
            field.data = field.data or max(1, sum(filter(None, get_values(tricks))))
            cells[format_cell_path(record.get_hand_id(1), "bids", side)] = field.data
        return cells


def _get_current_cells(record: GameRecord) -> Cells:
    """Return the setup cells, and those of hand 1, whose partial bids `first_bids` replace."""
    hand_id = record.get_hand_id(1)
    return get_setup_cells(record.game) | get_hand_cells(hand_id, record.hands.get(hand_id, Hand()))


def _lacks_first_bids(game: Game) -> bool:
    if not game.hands or game.skips_bidding(1):
        return False
    return is_complete(game.hands[0].tricks) and not is_complete(game.hands[0].bids)
