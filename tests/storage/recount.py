"""A reference implementation of every statistic, which shares only the scorer with the app."""

from collections import Counter, defaultdict
from itertools import groupby

from scorepad.analysis.highlights import list_record_candidates
from scorepad.analysis.player_stats import PlayerStats
from scorepad.spades.bids import get_bid_tricks
from scorepad.spades.game import get_values, normalize_name
from scorepad.storage import games, history, players, stats_queries


def assert_statistics_agree(db):
    records = [games.load_game(db, game.id) for game in reversed(games.list_newest_games(db, 1000))]
    game_ids, results, matchups = defaultdict(list), defaultdict(list), defaultdict(list)
    counters = defaultdict(Counter)
    for record in records:
        game, sheet = record.game, record.sheet
        names = [*game.players, *(name for line in sheet.lines for name in line.players)]
        for key in {normalize_name(name) for name in names if name}:
            game_ids[key].append(record.id)
        if not sheet.ending:
            continue
        for line in sheet.scored_lines:
            for seat, name in enumerate(line.players):
                if name and not game.skips_bidding(line.number):
                    counters[normalize_name(name)].update(_count_hand(game, line, seat))
        if sheet.winner is not None:
            last = (sheet.scored_lines or [sheet.upcoming])[-1].players
            sides = {
                normalize_name(name): game.locate_seat(seat)[0]
                for seat, name in enumerate(last)
                if name
            }
            for key, side in sides.items():
                results[key].append(side == sheet.winner)
                for other in sides.keys() - {key}:
                    matchups[key, sides[other] == side, other].append(side == sheet.winner)

    leaderboard = stats_queries.get_leaderboard(db)
    assert sorted(normalize_name(player.name) for player in leaderboard) == sorted(game_ids)
    for player in (players.load_player(db, row.id) for row in leaderboard):
        key = normalize_name(player.name)
        runs = [len(list(run)) * (1 if won else -1) for won, run in groupby(results[key])]
        assert player == players.Player(
            player.id,
            player.name,
            games=len(results[key]),
            wins=sum(results[key]),
            streak=runs[-1] if runs else 0,
            best_streak=max([0, *runs]),
            stats=PlayerStats(**counters[key]),
        )
        windows = reversed(stats_queries.list_result_windows(db, player.id))
        assert [won for window in windows for won in window.results] == results[key]
        listings = history.get_page(db, history.GameFilter(player_id=player.id)).games
        assert [game.id for game in listings] == game_ids[key][::-1]
        for partners in (True, False):
            assert {
                normalize_name(row.name): (row.games, row.wins)
                for row in stats_queries.list_matchups(db, player.id, 100, partners=partners)
            } == {
                other: (len(wins), sum(wins))
                for (player_key, is_partner, other), wins in matchups.items()
                if (player_key, is_partner) == (key, partners)
            }

    best = {}
    for record in records:
        for candidate in list_record_candidates(record.game, record.sheet):
            if candidate.kind not in best or candidate.amount > best[candidate.kind][0]:
                best[candidate.kind] = (candidate.amount, candidate.holder, record.id)
    assert {row.kind: row[1:4] for row in stats_queries.list_records(db)} == best


def _count_hand(game, line, seat):
    side, player_index = game.locate_seat(seat)
    score = line.scores[side]
    points = Counter()
    for item in score.items:
        points[item.kind] += item.points
    kinds = {item.kind for item in score.items}
    count = {
        "hands": 1,
        "contracts": bool(kinds & {"made", "set"}),
        "contracts_made": "made" in kinds,
        "bags": score.new_bags,
        "lost_to_bags": -points["bag-penalty"] - min(0, points["bags"]),
    }
    bids, tricks = get_values(line.hand.bids[side]), get_values(line.hand.tricks[side])
    if game.partners and 1 in (len(bids), len(tricks)):
        return count
    bid, taken, rules = bids[player_index], tricks[player_index], game.rules
    if bid in ("nil", "blind-nil") and rules.nil_points is not None:
        nils = "nils" if bid == "nil" else "blind_nils"
        nil_points = rules.nil_points if bid == "nil" else rules.blind_nil_points
        together = rules.double_nil == "together" and set(bids) <= {"nil", "blind-nil"}
        if taken or (together and any(tricks)):
            return count | {nils: 1, f"lost_to_{nils}": nil_points}
        return count | {nils: 1, f"{nils}_made": 1, f"won_by_{nils}": nil_points}
    bid = get_bid_tricks(bid)
    caused_set = taken < bid and "set" in kinds
    return count | {
        "individual_hands": 1,
        "tricks_bid": bid,
        "tricks_taken": taken,
        "hands_over": taken > bid,
        "hands_short": taken < bid,
        "sets_when_short": caused_set,
        "lost_to_sets": -points["set"] * caused_set,
    }
