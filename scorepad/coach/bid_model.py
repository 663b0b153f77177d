"""A model of other players' bids: predictions of future bids, and likelihoods of past ones."""

from collections.abc import Sequence

import numpy as np

from scorepad.coach.bid_context import BidContext, is_blind
from scorepad.coach.endgame import EndgameModel
from scorepad.coach.endgame_bids import compute_bid_values
from scorepad.coach.engine.batch import BidArrays, PlayConfig
from scorepad.coach.engine.bitmasks import (
    SPADES_MASK,
    FloatArray,
    IntArray,
    Masks,
    count_cards,
)
from scorepad.coach.hand_model import HandEstimate, estimate_hands, logistic
from scorepad.spades.bids import Bid, get_bid_tricks, is_blind_bid, is_nil
from scorepad.spades.rules import Rules

# A typical bid is normally distributed, slightly below the expected tricks.
UNDERBID_TRICKS = 0.35
BID_STANDARD_DEVIATION = 0.7
COVER_BONUS_TRICKS = 0.5  # a nil bidder's partner wins tricks that the nil bidder ducks
# A typical player bids nil at odds of about 2 to 1, or far lower in Suicide, where one must.
MIN_NIL_LOG_ODDS = 0.7
MIN_SUICIDE_LOG_ODDS = -1.0
# Players deviate from the model, so no bid gives a hand zero likelihood.
MIN_LIKELIHOOD = 0.002
# In an endgame, a bid's log odds are its win probability divided by the temperature, plus a
# fraction of its typical log likelihood. Some players ignore the score altogether.
ENDGAME_TEMPERATURE = 0.03
TYPICAL_BID_WEIGHT = 0.25
SCORE_BLIND_PROBABILITY = 0.15


def complete_bids(
    rules: Rules,
    config: PlayConfig,
    dealt: Masks,
    estimate: HandEstimate,
    bids: BidArrays,
    known_bids: Sequence[Bid | None],
    endgame: EndgameModel | None = None,
) -> None:
    """Write a predicted bid into `bids` for each seat whose item of `known_bids` is None."""
    known_seats = [seat for seat, bid in enumerate(known_bids) if bid is not None]
    for seat in range(config.seat_count):
        partner = config.get_partner(seat)
        if seat in known_seats:
            continue
        if partner is None or not is_blind_bid(known_bids[partner]):
            partner_bids = None
            if partner in known_seats:
                partner_bids = BidArrays(bids.tricks[partner], bids.nil[partner])
            seat_estimate = HandEstimate(estimate.tricks[seat], estimate.nil_log_odds[seat])
            if endgame and rules.bidding in ("each", "team"):
                logits, _ = _compute_endgame_logits(endgame, seat, bids, known_seats, seat_estimate)
                bids.tricks[seat] = logits.argmax(axis=0)
                bids.nil[seat] = (bids.tricks[seat] == 0) & (rules.nil_points is not None)
            else:
                bids.tricks[seat], bids.nil[seat] = _predict_bid(
                    rules, config, dealt[seat], seat_estimate, partner_bids
                )
        known_seats.append(seat)


def _predict_bid(
    rules: Rules,
    config: PlayConfig,
    hands: Masks,
    estimate: HandEstimate,
    partner: BidArrays | None,
) -> BidArrays:
    is_last_of_side = partner is not None or config.side_count == config.seat_count
    partner_tricks, is_covering = partner or BidArrays.from_bids([None], 1)
    expected = estimate.tricks - UNDERBID_TRICKS + COVER_BONUS_TRICKS * is_covering
    tricks = np.maximum(np.rint(expected).astype(np.int64), 1)
    nil = (estimate.nil_log_odds > MIN_NIL_LOG_ODDS) & ~is_covering

    if rules.bidding in ("whiz", "mirror"):
        tricks = count_cards(hands & SPADES_MASK).astype(np.int64)
        nil &= rules.bidding == "whiz"
    elif is_last_of_side:
        tricks = np.maximum(tricks, rules.least_bid - partner_tricks)
        nil &= partner_tricks >= rules.least_bid
    if rules.bidding == "suicide":
        nil = (
            nil | ~is_covering if is_last_of_side else estimate.nil_log_odds > MIN_SUICIDE_LOG_ODDS
        )

    tricks = np.minimum(tricks, config.trick_count - partner_tricks)
    if rules.nil_points is None:
        return BidArrays(tricks.ravel(), np.zeros(hands.shape, bool))
    nil = nil | (tricks == 0)
    return BidArrays((tricks * ~nil).ravel(), nil.ravel())


def is_bid_informative(context: BidContext, seat: int) -> bool:
    """Return whether `seat` has made a bid that depends on its cards."""
    bid = context.get_bid(seat)
    if bid is None or is_blind(bid):
        return False
    is_forced = context.rules.bidding == "suicide" and is_nil(bid) and seat >= context.side_count
    return not is_forced


def compute_bid_likelihood(rules: Rules, config: PlayConfig, hands: Masks, bid: Bid) -> FloatArray:
    """Return the unnormalized likelihood that a typical player makes `bid` with each hand."""
    if rules.bidding == "mirror" or (rules.bidding == "whiz" and not is_nil(bid)):
        return np.where(count_cards(hands & SPADES_MASK) == get_bid_tricks(bid), 1, MIN_LIKELIHOOD)
    estimate = estimate_hands(config, hands)
    nil_likelihood, number_likelihood = _compute_typical_likelihoods(
        rules, estimate, get_bid_tricks(bid)
    )
    return nil_likelihood if is_nil(bid) else number_likelihood


def compute_endgame_likelihood(
    endgame: EndgameModel, config: PlayConfig, hands: Masks, seat: int
) -> FloatArray:
    """Return the likelihood of `seat`'s known bid with each hand, given the score."""
    known_bids = endgame.context.get_all_bids(None)
    earlier_seats = [other for other in range(seat) if known_bids[other] is not None]
    logits, typical = _compute_endgame_logits(
        endgame, seat, BidArrays.from_bids(known_bids), earlier_seats, estimate_hands(config, hands)
    )
    weights, row = np.exp(logits - logits.max(axis=0)), get_bid_tricks(known_bids[seat])
    score_aware = weights[row] / weights.sum(axis=0)
    score_blind = typical[row] / typical.sum(axis=0)
    return np.asarray(score_aware + SCORE_BLIND_PROBABILITY * (score_blind - score_aware))


def _compute_typical_likelihoods(
    rules: Rules, estimate: HandEstimate, numbers: int | FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the likelihood of a nil, and that of `numbers`."""
    threshold = MIN_SUICIDE_LOG_ODDS if rules.bidding == "suicide" else MIN_NIL_LOG_ODDS
    nil = logistic(2 * (estimate.nil_log_odds - threshold)) * (rules.nil_points is not None)
    mean_bid = np.maximum(estimate.tricks - UNDERBID_TRICKS, 1)
    squared_z = ((mean_bid - numbers) / BID_STANDARD_DEVIATION) ** 2
    number = (
        np.exp(-np.minimum(squared_z, 40) / 2) * (1 - nil) + MIN_LIKELIHOOD / (1 + squared_z) ** 2
    )
    return nil + MIN_LIKELIHOOD, number


def _compute_endgame_logits(
    endgame: EndgameModel,
    seat: int,
    bids: BidArrays,
    known_seats: Sequence[int],
    estimate: HandEstimate,
) -> tuple[FloatArray, FloatArray]:
    """Return the log odds and the typical likelihood of each bid, by (bid, deal). Row 0 is nil."""
    rules, trick_count = endgame.context.rules, endgame.context.trick_count
    estimate = HandEstimate(*(array.astype(np.float32) for array in estimate))
    numbers = np.arange(trick_count + 1, dtype=np.float32)[:, None]
    nil_likelihood, typical = _compute_typical_likelihoods(rules, estimate, numbers)
    if rules.nil_points is not None:
        typical[0] = nil_likelihood
    values = compute_bid_values(endgame, seat, bids, known_seats, estimate)
    logits = values / ENDGAME_TEMPERATURE + TYPICAL_BID_WEIGHT * np.log(typical)
    if (partner := (seat + 2) % 4) in known_seats:
        contracts = numbers + bids.tricks[partner].astype(np.float32)
        is_double_nil = (numbers == 0) & bids.nil[partner]
        is_illegal = (contracts > trick_count) | (contracts < rules.least_bid) & ~is_double_nil
        logits -= np.float32(1e6) * is_illegal
    return logits, typical


def resample_indices(weights: FloatArray, rng: np.random.Generator) -> IntArray:
    """Return indexes drawn by systematic resampling, which has low variance."""
    cumulative_weights = np.cumsum(weights)
    positions = (np.arange(len(weights)) + rng.random()) * cumulative_weights[-1] / len(weights)
    return np.asarray(np.searchsorted(cumulative_weights[:-1], positions))
