"""Monte Carlo lookahead: roll out each legal card on the same sampled deals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scorepad.coach.endgame import EndgameModel, is_endgame
from scorepad.coach.engine.batch import BidArrays, DealBatch
from scorepad.coach.engine.bitmasks import (
    IntArray,
    Masks,
    decode_cards,
    drop_highest_per_suit,
    get_card_bits,
)
from scorepad.coach.engine.policy import choose_card
from scorepad.coach.simulation import ScenarioResult
from scorepad.coach.valuation import BidEvaluator, BidOption
from scorepad.play.deal_sampling import sample_consistent_deals
from scorepad.play.observation import Observation
from scorepad.play.play_inference import infer_deals
from scorepad.spades.cards import Card

DEFAULT_SAMPLE_COUNT = 200
GREEDY_PROBABILITY = 0.25  # that the opponents play for every trick, whatever the bags
# That a trick of a rollout goes to an opponent instead. It gives a spare trick a value.
TRICK_LOSS_PROBABILITY = 0.025


class Lookahead:
    """The expected outcome of the hand after each legal card of a single-deal observation.

    `candidates`, if given, limits the search to those cards.
    """

    def __init__(
        self,
        observation: Observation,
        sample_count: int = DEFAULT_SAMPLE_COUNT,
        candidates: Sequence[Card] = (),
    ) -> None:
        (self.context,) = observation.contexts
        self._dominated_cards = find_dominated_cards(observation)
        self.representatives = {card: card for card in candidates} or group_equivalent_cards(
            observation
        )
        cards = list(dict.fromkeys(self.representatives.values()))
        samples = self._sample_deals(observation, sample_count)
        batch = observation.batch.select(np.zeros(sample_count * len(cards), np.int64))
        batch = replace(batch, dealt=np.tile(samples, len(cards)))
        card_bits = get_card_bits(batch.config.deck)
        first_cards = np.array([card_bits[card] for card in cards], np.int64)
        batch.play_card(first_cards.repeat(sample_count))
        taken_by_card = np.split(self._roll_out(observation, batch, sample_count), len(cards), 1)
        bids = BidArrays.from_bids(self.context.bids, sample_count)
        no_cards = np.zeros(sample_count, np.int64)
        self._results = {
            card: ScenarioResult(bids, taken, no_cards, no_cards)
            for card, taken in zip(cards, taken_by_card, strict=True)
        }
        self.options = self.evaluate_options(self.context.seat)

    def _sample_deals(self, observation: Observation, sample_count: int) -> Masks:
        return sample_consistent_deals(observation, sample_count)

    def _roll_out(self, observation: Observation, batch: DealBatch, sample_count: int) -> IntArray:
        """Return the final trick counts of `batch`, which repeats the samples for each card."""
        return batch.play_out(choose_card).taken

    @property
    def best_card(self) -> Card:
        """The card with the highest utility among those not dominated. A tie goes to the first."""
        return max(
            self.options,
            key=lambda card: (card not in self._dominated_cards, self.options[card].utility),
        )

    def evaluate_options(self, seat: int) -> dict[Card, BidOption]:
        """Return the outcome for `seat` after each card. Other seats' outcomes ignore the score."""
        context = self.context
        evaluator = BidEvaluator(
            context if seat == context.seat else replace(context, seat=seat, standings=())
        )
        options = {
            card: evaluator.evaluate_bid(context.bids[seat], result)
            for card, result in self._results.items()
        }
        return {card: options[equivalent] for card, equivalent in self.representatives.items()}


class RobustLookahead(Lookahead):
    """A lookahead that reads the cards played, and does not rely on others playing the policy."""

    def _sample_deals(self, observation: Observation, sample_count: int) -> Masks:
        return infer_deals(observation, sample_count)

    def _roll_out(self, observation: Observation, batch: DealBatch, sample_count: int) -> IntArray:
        """Return trick counts against mixed opponents. Every card gets the same random numbers."""
        context, config, rng = self.context, batch.config, observation.create_rng()
        draws = np.tile(rng.random((3, sample_count)), len(batch.played) // sample_count)
        if is_endgame(context):
            batch.duck_rule = EndgameModel(context, context.bids[context.seat]).get_duck_masks
        elif not context.bags_are_costly:
            batch.avoids_bags[:] = False
        batch.avoids_bags[config.get_opponents(context.seat)] &= draws[0] >= GREEDY_PROBABILITY
        taken = batch.play_out(choose_card).taken

        # One seat per deal may lose a future trick to the next seat, which is an opponent.
        is_selected = np.arange(len(taken))[:, None] == np.floor(draws[1] * len(taken))
        future_tricks = taken - observation.batch.taken
        is_lost = is_selected & (draws[2] < TRICK_LOSS_PROBABILITY * len(taken) * future_tricks)
        is_lost &= ~(batch.bids.nil | np.roll(batch.bids.nil, -1, axis=0))
        return np.asarray(taken - is_lost + np.roll(is_lost, 1, axis=0))


def find_dominated_cards(observation: Observation) -> tuple[Card, ...]:
    """Return the cards of a clean nil that lose this trick, except the highest of each suit.

    Keeping the lower card is never worse, but a rollout can say so because of the policy's flaws.
    """
    view = observation.view
    if view.trick is None or not view.public.clean_nil[view.turn, 0]:
        return ()
    losers = view.legal & ~view.trick.beaters
    return decode_cards(drop_highest_per_suit(losers)[0], observation.batch.config.deck)


def group_equivalent_cards(observation: Observation) -> dict[Card, Card]:
    """Return a map from each legal card to its class's representative, the policy's card first.

    Two cards of a suit are equivalent when no card still in play ranks between them.
    """
    view, deck = observation.view, observation.batch.config.deck
    live_cards = decode_cards(view.unseen[0] | (view.trick.best[0] if view.trick else 0), deck)

    def get_class_key(card: Card) -> tuple[int, int]:
        suit = deck.suits[deck.get_suit(card)]
        return deck.get_suit(card), sum(higher in live_cards for higher in suit[: suit.index(card)])

    representatives: dict[tuple[int, int], Card] = {}
    return {
        card: representatives.setdefault(get_class_key(card), card)
        for card in (observation.policy_card, *decode_cards(view.legal[0], deck))
    }
