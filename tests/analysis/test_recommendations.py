from scorepad.analysis.player_stats import PlayerStats
from scorepad.analysis.recommendations import list_recommendations

UNDERBIDDER = PlayerStats(
    hands=40, individual_hands=40, tricks_bid=100, tricks_taken=136, lost_to_bags=600
)


def list_habits(stats):
    return [recommendation.habit for recommendation in list_recommendations(stats)]


def test_a_low_bidder_is_told_what_bags_have_cost():
    (recommendation,) = list_recommendations(UNDERBIDDER)
    assert recommendation.evidence == (
        "You take 0.9 more than you bid, over 40 hands. Bags have cost your team 600 points."
    )


def test_too_few_hands_yield_no_recommendation():
    assert (
        list_habits(UNDERBIDDER._replace(hands=29, individual_hands=29, nils=9, lost_to_nils=900))
        == []
    )


def test_hands_counted_by_side_are_no_evidence_of_a_players_bidding():
    assert list_habits(UNDERBIDDER._replace(hands=400, individual_hands=10)) == []


def test_a_partners_bags_are_not_held_against_a_sound_bidder():
    assert list_habits(UNDERBIDDER._replace(tricks_taken=105)) == []


def test_bags_without_cost_yield_no_recommendation():
    assert list_habits(UNDERBIDDER._replace(lost_to_bags=0)) == []


def test_a_player_who_is_often_short_in_a_set_is_told():
    assert list_habits(
        UNDERBIDDER._replace(tricks_taken=90, sets_when_short=9, lost_to_sets=500)
    ) == ["Falling short"]


def test_nils_with_net_gain_yield_no_recommendation():
    assert (
        list_habits(PlayerStats(hands=40, nils=9, nils_made=6, won_by_nils=600, lost_to_nils=300))
        == []
    )


def test_two_costliest_habits_are_listed_in_order():
    stats = UNDERBIDDER._replace(nils=4, lost_to_nils=400, blind_nils=4, lost_to_blind_nils=800)
    assert list_habits(stats) == ["Blind nils that fail", "Bidding too low"]
