"""What importing would do with each game: a three-way comparison with its last import."""

from dataclasses import replace
from typing import Literal, NamedTuple

from sqlite_utils import Database

from scorepad.spades.game import Game, Hand, get_values
from scorepad.storage import games
from scorepad.storage.imports import StoredGame
from scorepad.storage.record import GameRecord
from scorepad.transfer.matching import match_games
from scorepad.transfer.parsing import ParsedFile, ParsedGame, format_local_start

# "conflict": both copies changed. "deleted": the stored copy was deleted in Scorepad.
type ImportStatus = Literal["conflict", "deleted", "updated", "new", "unchanged"]


class PlannedGame(NamedTuple):
    number: int  # its 1-based position in the file
    parsed: ParsedGame
    status: ImportStatus
    stored: StoredGame | None

    @property
    def token(self) -> str:
        """Changes with either copy, so that a choice applies only to the copies that were shown."""
        stored_fingerprint = self.stored.fingerprint if self.stored else b""
        digest = (self.parsed.fingerprint[:3] + stored_fingerprint[:3]).hex()
        # A new game stays skipped when the rules or the mapping change.
        return f"{self.number}-{self.status[0]}{digest if self.stored else ''}"


def plan_import(db: Database, parsed_file: ParsedFile) -> list[PlannedGame]:
    """Return the status of each game in `parsed_file`, without writing."""
    matches = match_games(db, parsed_file.games, parsed_file.file.source_id)
    planned_games, seen_ids = [], set()
    for number, (parsed, stored) in enumerate(zip(parsed_file.games, matches, strict=True), 1):
        status: ImportStatus = _compare_copies(db, parsed, stored) if stored else "new"
        if parsed.id in seen_ids:  # the first game with an id stands for it
            status, stored = "unchanged", None
        seen_ids.add(parsed.id)
        planned_games.append(PlannedGame(number, parsed, status, stored))
    return planned_games


def build_replacement(parsed: ParsedGame, stored_game: Game) -> Game:
    """Return the file's copy, with the stored start unless the file gives a different one."""
    game = parsed.decode_game()
    if parsed.local_start in (None, format_local_start(stored_game)):
        return replace(game, started=stored_game.started)
    return game


def _compare_copies(db: Database, parsed: ParsedGame, stored: StoredGame) -> ImportStatus:
    if stored.deleted:
        return "deleted"
    base = stored.imported_versions[-1] if stored.imported_versions else None
    base_fingerprint = stored.base_fingerprint
    has_same_start = (
        parsed.local_start in (None, base and base.started)
        or parsed.prepared.contribution.started == stored.started
    )
    if has_same_start and parsed.fingerprint in (base_fingerprint, stored.fingerprint):
        return "unchanged"

    record = games.load_game(db, stored.id, include_deleted=True)
    ours, theirs = record.game, build_replacement(parsed, record.game)
    is_ours_changed = stored.fingerprint != base_fingerprint
    is_old_version = parsed.fingerprint != base_fingerprint and parsed.fingerprint in {
        stored.first_fingerprint,
        *(version.fingerprint for version in stored.imported_versions),
    }
    # Without a logged version, a rename in Scorepad cannot be told from a change in the sheet.
    is_renamed_only = is_ours_changed and not (base or parsed.has_id) and ours.hands == theirs.hands
    if ours == theirs or (is_renamed_only and ours.final_scores == theirs.final_scores):
        return "unchanged"
    if _is_continuation(theirs, ours):  # the file is behind, or a hand was removed at its source
        if is_old_version or is_ours_changed:
            return "unchanged"
        return "conflict" if parsed.has_id else "updated"
    if _is_continuation(ours, theirs) and not _has_removed_last_hand(record, stored):
        return "conflict" if is_old_version and parsed.has_id else "updated"
    # A sheet is one living file, and may be changed back. An export may be an outdated copy.
    return "conflict" if is_ours_changed or (is_old_version and parsed.has_id) else "updated"


def _has_removed_last_hand(record: GameRecord, stored: StoredGame) -> bool:
    if (
        stored.imported_versions
        and len(record.game.hands) < stored.imported_versions[-1].hand_count
    ):
        return True
    return max(record.pad.removed, default=0) > max(record.pad.hand_ids, default=0)


def _is_continuation(earlier: Game, later: Game) -> bool:
    """Return whether `later` is `earlier` played further, with nothing corrected."""
    count = len(earlier.hands)
    stopped = later.stopped if earlier.stopped else None
    if count > len(later.hands) or earlier.setup != replace(later.setup, stopped=stopped):
        return False
    return all(map(_is_filled_in, earlier.hands, later.hands, strict=False))


def _is_filled_in(earlier: Hand, later: Hand) -> bool:
    """Return whether `later` has every value of `earlier`, which may be partly entered."""
    if earlier.finished or replace(earlier, bids=later.bids, tricks=later.tricks) != later:
        return earlier == later
    for entries, later_entries in ((earlier.bids, later.bids), (earlier.tricks, later.tricks)):
        if len(later_entries) < len(entries):
            return False
        for entry, later_entry in zip(entries, later_entries, strict=False):
            values, later_values = get_values(entry), get_values(later_entry)
            if entry is not None and (
                len(values) != len(later_values)
                or any(a not in (None, b) for a, b in zip(values, later_values, strict=True))
            ):
                return False
    return True
