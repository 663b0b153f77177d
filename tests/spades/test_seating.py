from hypothesis import given

from scorepad.spades.seating import build_rematch, swap_seats
from scorepad.spades.sheet import compute_sheet
from tests.helpers.factories import make_game
from tests.spades.strategies import games


def test_a_rematch_keeps_the_table_and_passes_the_deal_on():
    game = make_game(([6, 6], [7, 6]), ([6, 6], [7, 6]), first_dealer=0, rules={"target": 100})
    rematch = build_rematch(game)
    assert (rematch.sides, rematch.rules, rematch.hands) == (game.sides, game.rules, ())
    assert rematch.first_dealer == 2


@given(games())
def test_players_who_swap_seats_keep_their_scores(game):
    def get_standings_by_player(game):
        standings = compute_sheet(game).standings
        return {
            name: standings[game.locate_seat(seat)[0]] for seat, name in enumerate(game.players)
        }

    swapped = swap_seats(game, 0, 2 if game.partners else 1)
    assert swapped.players != game.players
    assert get_standings_by_player(swapped) == get_standings_by_player(game)


@given(games(min_hands=1))
def test_each_hand_keeps_its_dealer_after_swap(game):
    def list_dealers(game):
        return [line.players[line.dealer] for line in compute_sheet(game).lines]

    assert list_dealers(swap_seats(game, 0, 2 if game.partners else 1)) == list_dealers(game)
