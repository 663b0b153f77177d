"""Finding the stored game that each game in a file is a version of.

A game matches by id, else by content, else by similarity. A stored game matches at most once.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, takewhile
from math import inf
from operator import eq
from typing import NamedTuple

from sqlite_utils import Database

from scorepad.spades.bids import get_bid_tricks
from scorepad.spades.game import Game, Hand, get_values, normalize_name
from scorepad.storage import games
from scorepad.storage.imports import StoredGame, load_stored_games
from scorepad.transfer.parsing import ParsedGame, format_local_start

MAX_ZONE_SHIFT_SECONDS = 2 * 24 * 60 * 60
MAX_CANDIDATES_PER_KEY = 100  # keeps matching linear in the number of games
MIN_DISTINCTIVE_HANDS = 4  # two different games almost never share this many
HANDS_PER_CORRECTION = 4

# Two parts, of which correcting one cell changes only one.
type HandSignature = tuple[tuple[int, ...], tuple[int, ...]]


class GameSignature(NamedTuple):
    """What a game keeps through a change of rules, seating or time zone."""

    day: str | None
    names: frozenset[str]
    hands: tuple[HandSignature, ...]


def match_games(
    db: Database, parsed_games: Sequence[ParsedGame], source_id: int | None
) -> list[StoredGame | None]:
    """Return the stored game for each of `parsed_games`, or None for a new game."""
    by_id = load_stored_games(db, [game.id for game in parsed_games if game.has_id])
    matches = [by_id.get(game.id) for game in parsed_games]
    pending = {index: game for index, game in enumerate(parsed_games) if not matches[index]}
    if not pending:
        return matches
    period = (-inf, inf)
    if all(game.local_start for game in pending.values()):
        starts = [game.prepared.contribution.started for game in pending.values()]
        period = (min(starts) - MAX_ZONE_SHIFT_SECONDS, max(starts) + MAX_ZONE_SHIFT_SECONDS)
    candidates = load_stored_games(db, [], source_id, period)
    for game_id in by_id:
        candidates.pop(game_id, None)

    for index, game_id in list(_match_by_content(pending, candidates)):
        matches[index] = candidates.pop(game_id)
        del pending[index]
    pending = {index: game for index, game in pending.items() if not game.has_id}
    if pending and candidates:
        for index, game_id in _match_by_similarity(
            db, pending, candidates, source_id, any(matches)
        ):
            matches[index] = candidates[game_id]
    return matches


def _match_by_content(
    pending: dict[int, ParsedGame], candidates: dict[str, StoredGame]
) -> Iterator[tuple[int, str]]:
    """Yield the index and stored id of games that equal some version of a stored game."""
    ids_by_key: defaultdict[Hashable, list[str]] = defaultdict(list)
    for stored in reversed(candidates.values()):
        fingerprints = {stored.fingerprint, stored.first_fingerprint}
        fingerprints.update(version.fingerprint for version in stored.imported_versions)
        starts = {stored.started, None, *(version.started for version in stored.imported_versions)}
        for key in ((fingerprint, start) for fingerprint in fingerprints for start in starts):
            ids_by_key[key].append(stored.id)
    claimed_ids = set()
    for index, game in pending.items():
        instant = game.prepared.contribution.started
        for start in (game.local_start, instant) if game.local_start else (None,):
            game_ids = ids_by_key.get((game.fingerprint, start), [])
            while game_ids and game_ids[-1] in claimed_ids:
                game_ids.pop()
            if game_ids:
                claimed_ids.add(game_ids[-1])
                yield index, game_ids[-1]
                break


def _match_by_similarity(
    db: Database,
    pending: dict[int, ParsedGame],
    candidates: dict[str, StoredGame],
    source_id: int | None,
    has_other_matches: bool,
) -> Iterator[tuple[int, str]]:
    """Yield the index and stored id of similar games, most similar first."""
    signatures: dict[str, GameSignature] = {}
    ids_by_key: defaultdict[Hashable, list[str]] = defaultdict(list)
    for stored in candidates.values():
        game = games.load_game(db, stored.id, include_deleted=True).game
        start = (
            stored.imported_versions[-1].started
            if stored.imported_versions
            else format_local_start(game)
        )
        signatures[stored.id] = _build_signature(game, start)
        for key in _list_index_keys(signatures[stored.id]):
            ids_by_key[key].append(stored.id)

    ranked = []
    positions = {game_id: position for position, game_id in enumerate(candidates)}
    for index, parsed_game in pending.items():
        signature = _build_signature(parsed_game.decode_game(), parsed_game.local_start)
        buckets = (ids_by_key.get(key, ()) for key in _list_index_keys(signature))
        for game_id in {i for bucket in buckets for i in islice(bucket, MAX_CANDIDATES_PER_KEY)}:
            is_same_source = any(
                v.source_id == source_id for v in candidates[game_id].imported_versions
            )
            if rank := _rank_pair(
                signatures[game_id], signature, is_same_source, has_other_matches
            ):
                ranked.append((rank, -index, -positions[game_id], game_id))
    claimed: set[int | str] = set()
    for _, negated_index, _, game_id in sorted(ranked, reverse=True):
        if claimed.isdisjoint((-negated_index, game_id)):
            claimed |= {-negated_index, game_id}
            yield -negated_index, game_id


def _build_signature(game: Game, local_start: str | None) -> GameSignature:
    names = [*game.players, *(side.name for side in game.sides)]
    hands = [_build_hand_signature(hand) for hand in game.hands if hand.finished]
    if game.final_scores:
        hands = [(game.final_scores[:1], game.final_scores[1:])]
    elif game.hands and not hands:
        hands = [_build_hand_signature(game.hands[0])]
    day = local_start[: len("2027-01-04")] if local_start else None
    return GameSignature(day, frozenset(map(normalize_name, filter(None, names))), tuple(hands))


def _build_hand_signature(hand: Hand) -> HandSignature:
    if hand.points:
        return hand.points[:1], hand.points[1:]
    bids = (get_bid_tricks(bid) for entry in hand.bids for bid in get_values(entry))
    tricks = (count or 0 for entry in hand.tricks for count in get_values(entry))
    return tuple(sorted(bids)), tuple(sorted(tricks))


def _list_index_keys(signature: GameSignature) -> list[Hashable]:
    """Return keys of which two versions of one game share at least one."""
    day, names, hands = signature
    keys: list[Hashable] = [(day, hands), (day, names), hands, ("end", hands[-2:])]
    keys += [(start, hands[start : start + 2]) for start in (0, 2) if len(hands) > start]
    return keys + [(day, position, part) for position, part in enumerate(hands[0] if hands else ())]


def _count_equal_totals(old: GameSignature, new: GameSignature) -> int:
    """Return how many running totals are equal in two games with points only, or else 0.

    Correcting one running total changes the points of two hands.
    """
    if any(len(part) != 1 for hand in (*old.hands, *new.hands) for part in hand):
        return 0
    count = first_difference = second_difference = 0
    for old_hand, new_hand in zip(old.hands, new.hands, strict=False):
        first_difference += new_hand[0][0] - old_hand[0][0]
        second_difference += new_hand[1][0] - old_hand[1][0]
        count += first_difference == second_difference == 0
    return count


def _rank_pair(
    old: GameSignature, new: GameSignature, is_same_source: bool, has_other_matches: bool
) -> tuple[int, ...] | None:
    """Return a rank that rises with similarity, or None if `old` and `new` are different games."""
    overlap = min(len(old.hands), len(new.hands))
    prefix = sum(takewhile(bool, map(eq, old.hands, new.hands, strict=False)))
    suffix = sum(takewhile(bool, map(eq, reversed(old.hands), reversed(new.hands), strict=False)))
    # Counted in place, or from both ends around a row that was inserted or removed.
    common = min(overlap, max(sum(map(eq, old.hands, new.hands, strict=False)), prefix + suffix))
    common = max(common, _count_equal_totals(old, new))
    is_identical, is_distinctive = old.hands == new.hands, common >= MIN_DISTINCTIVE_HANDS
    shared_names = len(old.names & new.names)
    has_same_names = shared_names * 2 >= max(len(old.names), len(new.names))
    is_same_day = old.day is not None and old.day == new.day
    rank = (is_identical, is_same_day, common - overlap, common, shared_names, is_same_source)

    if overlap - common > max(1, overlap // HANDS_PER_CORRECTION):
        return None
    if old.day and new.day and not is_same_day:  # a corrected date
        is_supported = is_distinctive or (is_identical and (common > 1 or has_other_matches))
        return rank if is_same_source and has_same_names and is_supported else None
    if common < 2 and not is_identical:  # one hand or a final score is little evidence
        hand_pairs = zip(old.hands, new.hands, strict=False)
        is_close = all(a[0] == b[0] or a[1] == b[1] for a, b in hand_pairs)
        is_growth = 0 < common == overlap and is_same_day
        return rank if is_close and has_same_names and (is_same_source or is_growth) else None
    evidence = has_same_names + is_same_day + is_same_source + is_distinctive
    evidence += is_identical and not (old.day and new.day)
    return rank if evidence >= 2 and (has_same_names or is_same_source) else None
