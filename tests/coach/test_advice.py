from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scorepad.coach.advice import compute_advice, compute_blind_advice
from scorepad.coach.bid_context import BidContext, validate_context
from scorepad.spades.bids import get_bid_tricks, list_bids
from scorepad.spades.cards import DECKS
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Standing
from scorepad.spades.rules import BlindBid, NilPass, Rules, SetsLose, TenBid
from tests.coach.hands import build_context, parse_cards
from tests.helpers.assertions import raises_error

AVERAGE_HAND = "AK94.Q72.T5.K863"
STRONG_HAND = "AKQ94.A72.K5.A63"
WEAK_HAND = "52.8532.J642.T43"


def test_an_average_hand_bids_about_its_expected_tricks():
    advice = compute_advice(build_context(AVERAGE_HAND))
    assert advice.bid in (3, 4)
    assert 3.5 < advice.tricks < 4.6
    assert sum(advice.card_wins.values()) == pytest.approx(advice.tricks)
    assert sum(advice.trick_probabilities) == pytest.approx(1)
    assert advice.card_wins[parse_cards("AS")[0]] == 1
    assert advice.nil_probability == 0


def test_advice_is_deterministic_and_ignores_card_order():
    context = build_context(AVERAGE_HAND, 3, scores=[(240, 8), (310, 2)])
    assert compute_advice(context) == compute_advice(replace(context, hand=context.hand[::-1]))


def test_advice_finds_a_nil_that_the_count_misses():
    assert compute_advice(build_context("32.K6432.5432.32")).bid == "nil"


def test_the_card_that_endangers_a_nil_is_named():
    advice = compute_advice(build_context("K2.6432.5432.432"))
    assert max(advice.nil_dangers, key=advice.nil_dangers.get).code == "KS"
    assert sum(advice.nil_dangers.values()) == pytest.approx(1 - advice.nil_probability)


def test_without_bag_penalties_bags_do_not_lower_a_bids_utility():
    def get_low_bid_option(bags, **rules):
        return compute_advice(
            build_context(STRONG_HAND, scores=[(200, bags), (200, 0)], **rules)
        ).get_option(4)

    assert get_low_bid_option(9, bag_limit=None) == get_low_bid_option(0, bag_limit=None)
    assert get_low_bid_option(9, bag_limit=None).penalty_probability == 0
    assert get_low_bid_option(9).points < get_low_bid_option(0).points - 50


def test_with_partner_on_nil_it_bids_what_covering_will_take():
    covering, alone = (
        compute_advice(build_context(AVERAGE_HAND, "nil", 3)),
        compute_advice(build_context(AVERAGE_HAND, 3, 3)),
    )
    assert covering.tricks > alone.tricks + 0.5
    assert covering.bid >= 4
    assert covering.best.success_probability > 0.7


def test_after_partners_8_the_contract_stays_makeable_and_within_13():
    advice = compute_advice(build_context("A94.K72.KQ3.A863", 8, 1))
    assert advice.bid <= 3
    assert advice.best.success_probability > 0.6
    assert max(get_bid_tricks(option.bid) for option in advice.options) <= 5


def test_the_earlier_bids_shape_the_estimate():
    first = compute_advice(build_context(AVERAGE_HAND)).tricks
    assert abs(compute_advice(build_context(AVERAGE_HAND, 3, 4, "nil")).tricks - first) > 0.1
    assert (
        compute_advice(build_context(AVERAGE_HAND, 5, 3, 4)).tricks
        < first
        < compute_advice(build_context(AVERAGE_HAND, 1, 2, 2)).tricks
    )


def test_a_low_bid_is_advised_when_it_wins_the_game():
    assert (
        compute_advice(build_context(STRONG_HAND, 2, 2, 2, scores=[(460, 0), (200, 0)])).bid
        < compute_advice(build_context(STRONG_HAND, 2, 2, 2)).bid
    )


def test_a_risky_nil_is_advised_when_only_it_can_save_the_game():
    hand = "K2.J96.T853.Q974"
    assert compute_advice(build_context(hand, 3, 4, 4)).bid != "nil"
    assert compute_advice(build_context(hand, 3, 4, 4, scores=[(420, 0), (470, 0)])).bid == "nil"


def test_advice_avoids_the_tenth_bag():
    def get_advice(bags):
        return compute_advice(build_context(AVERAGE_HAND, 2, 3, 2, scores=[(400, bags), (400, 0)]))

    cautious = get_advice(8)
    assert (
        cautious.best.penalty_probability
        < cautious.get_option(cautious.bid - 1).penalty_probability
    )
    assert cautious.bid >= get_advice(0).bid


@pytest.mark.parametrize(
    ("context", "legal"),
    [
        (build_context(AVERAGE_HAND, bidding="mirror"), [4]),
        (build_context(AVERAGE_HAND, bidding="whiz"), [4, "nil"]),
        (build_context(AVERAGE_HAND, 5, "nil", bidding="suicide"), ["nil"]),
        (build_context(AVERAGE_HAND, 13, 1), ["nil"]),
        (build_context(WEAK_HAND, 1, 5, least_bid=4), list(range(3, 13))),
        (build_context(WEAK_HAND, nil_points=None), list(range(14))),
    ],
)
def test_the_rules_decide_which_bids_are_legal(context, legal):
    assert context.legal_bids == legal
    assert compute_advice(context, deal_count=50).bid in legal


def test_a_blind_nil_is_advised_only_when_the_game_is_nearly_lost():
    def get_advice(ours, theirs):
        return compute_blind_advice(build_context("", 4, 4, 3, scores=[(ours, 0), (theirs, 0)]))

    assert get_advice(100, 190) is None
    assert not get_advice(100, 200).is_recommended
    assert get_advice(320, 480).is_recommended


@pytest.mark.parametrize(
    ("context", "code"),
    [
        (build_context(AVERAGE_HAND[:-1]), "invalid-hand"),
        (build_context(AVERAGE_HAND, 3, 3, 3, 3), "too-many-bids"),
        (build_context(AVERAGE_HAND, 14), "invalid-bid"),
        (build_context(AVERAGE_HAND, 7, 1, 7), "contract-too-high"),
        (build_context(AVERAGE_HAND, scores=[(0, 0)]), "wrong-standing-count"),
        (build_context(AVERAGE_HAND, players=3, partners=True), "invalid-player-count"),
        (build_context(AVERAGE_HAND, players=3, tricks_per_hand=18), "deck-too-small"),
        (build_context(AVERAGE_HAND, "blind-6", 3, blind_bid=BlindBid()), "team-bid-blind"),
    ],
)
def test_an_invalid_context_is_rejected(context, code):
    with raises_error(code):
        compute_advice(context)


def test_a_blind_team_bid_is_advised_only_when_the_game_is_nearly_lost():
    def get_advice(scores):
        context = build_context("", 3, scores=scores, blind_bid=BlindBid(), blind_nil="never")
        return compute_blind_advice(context, deal_count=500, with_team_bids=True)

    advice = get_advice([(360, 0), (470, 0)])
    assert advice.is_recommended
    assert advice.blind.bid in ("blind-7", "blind-8")
    assert get_advice([(360, 0), (400, 0)]) is None


def test_small_cards_are_needed_only_if_a_nil_depends_on_them():
    advice = compute_advice(build_context("AKxx.Qxx.xx.Kxxx"))
    assert advice.bid in (3, 4)
    assert advice.decisive_suit is None
    assert sum(advice.card_wins.values()) == pytest.approx(advice.tricks)
    assert compute_advice(build_context("xx.Qxx.Kxxx.Jxxx")).decisive_suit is not None


def test_passing_cards_makes_a_nil_of_a_hand_with_the_top_trump():
    hand = "A2.K6.65432.5432"
    advice = compute_advice(build_context(hand, nil_pass=NilPass(nil=2)))
    assert (advice.bid, advice.nil_discards) == ("nil", parse_cards("AS KH"))
    assert compute_advice(build_context(hand)).nil_probability == 0


def test_passing_cards_improves_a_blind_nil():
    def get_success_probability(**rules):
        context = build_context("", blind_nil="always", **rules)
        return compute_blind_advice(context, deal_count=300).blind.success_probability

    assert get_success_probability(nil_pass=NilPass()) > get_success_probability() + 0.2


def test_the_deuce_of_spades_is_the_third_trump_in_joker_joker_deuce():
    advice = compute_advice(build_context("BL2.7543.765.765", deck="jokers-deuce"))
    assert advice.card_wins[parse_cards("2S", "jokers-deuce")[0]] == 1


@pytest.mark.parametrize("deck", ["jokers", "jokers-deuce", "jokers-deuces"])
def test_a_hand_may_hold_any_deuce_of_a_joker_deck(deck):
    context = build_context("BA94.Q72.T52.K82", deck=deck)
    assert (len(context.hand), len(context.deck.cards)) == (13, 52)
    assert compute_advice(context, deal_count=50).bid in range(2, 6)


@pytest.mark.parametrize("failed_nil", [False, True])
def test_a_team_one_set_from_losing_takes_less_risk(failed_nil):
    rules = {"sets_lose": SetsLose(failed_nil=failed_nil)}
    context = build_context("Q2.K832.J642.T43", 3, 4, 3, scores=[(100, 0), (100, 0)], **rules)
    nil = compute_advice(replace(context, sets=((True,), (False,)))).get_option("nil")
    risk = 1 - nil.success_probability
    assert (nil.immediate_loss_probability >= risk) == failed_nil


HOUSE_RULES = {
    "deck": list(DECKS),
    "bidding": ["each", "team", "suicide", "whiz", "mirror"],
    "nil_points": [0, 50, None],
    "nil_tricks": ["help", "ignored"],
    "double_nil": ["together"],
    "blind_nil": ["always", "never"],
    "blind_bid": [BlindBid(least=1)],
    "bag_limit": [None, 1, 100],
    "bag_penalty": [0, 10_000],
    "overtrick_points": [-10, 100],
    "ten_bid": [TenBid()],
    "boston": ["wins", 200],
    "least_bid": [4],
    "floor": [-200, 0],
    "sets_lose": [SetsLose(1), SetsLose(total=3, failed_nil=True)],
    "nil_pass": [NilPass(), NilPass(1, 1)],
    "bag_reset": [True],
    "hand_limit": [1],
    "target": [50, 10_000],
    "tricks_per_hand": [1, 2, 5, 26],
}


@st.composite
def contexts(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))

    def choose(choices):
        return choices[rng.integers(len(choices))]

    rules = Rules(
        **{name: choose(item) for name, item in HOUSE_RULES.items() if choose([1, 0, 0, 0])}
    )
    players = choose([4, 4, 4, 2, 3, 5, 6])
    table = BidContext(
        rules=rules, players=players, partners=players == 4 and choose([1, 1, 0]) > 0
    )
    bids = [
        choose([None, *list_bids(rules, table.trick_count)]) for _ in range(choose(range(players)))
    ]
    scores = [Standing(choose([-100_000, -50, 0, 490, 100_000])) for _ in range(table.side_count)]
    hand = [table.deck.cards[index] for index in rng.permutation(52)[: table.trick_count]]
    standings = choose([(), tuple(scores)])
    return replace(table, hand=tuple(hand), seat=len(bids), bids=tuple(bids), standings=standings)


def is_valid(context):
    try:
        validate_context(context)
    except GameValidationError:
        return False
    return True


@pytest.mark.filterwarnings("error")
@given(contexts())
def test_under_any_rules_the_bid_is_legal_and_the_figures_are_probabilities(context):
    assume(is_valid(context))
    advice, blind = (
        compute_advice(context, deal_count=20),
        compute_blind_advice(context, deal_count=20, with_team_bids=True),
    )
    assert advice.bid in context.legal_bids
    assert 0 <= advice.tricks <= context.trick_count
    for option in (*advice.options, *(blind or ())):
        assert np.isfinite(option.utility)
        assert all(
            0 <= item <= 1 for item in (option.success_probability, option.win_probability or 0)
        )
