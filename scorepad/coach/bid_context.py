"""The input of bid advice: a hand, a seat, the known bids, the rules and the score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scorepad.spades import seating
from scorepad.spades.bids import (
    BLIND_NIL,
    NIL,
    Bid,
    compute_contract,
    compute_deficit,
    get_bid_violation,
    is_blind_bid,
    is_nil,
    list_bids,
)
from scorepad.spades.cards import DECKS, Card, Deck, Suit
from scorepad.spades.ending import counts_as_set
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game, Side, SideBids, Standing
from scorepad.spades.notation import adapt_deck
from scorepad.spades.rules import MAX_HANDS, STANDARD_RULES, TRICKS_BY_PLAYER_COUNT, Rules
from scorepad.spades.sheet import Sheet
from scorepad.spades.validation import validate_setup


@dataclass(frozen=True)
class BidContext:
    """Seat 0 bids first. Side 0 is the bidder's, and the other sides follow clockwise."""

    hand: tuple[Card, ...] = ()
    seat: int = 0
    bids: tuple[Bid | None, ...] = ()  # by seat; None if unknown
    rules: Rules = STANDARD_RULES
    players: int = 4
    partners: bool = True
    standings: tuple[Standing, ...] = ()  # by side; if empty, bids are ranked by points
    hands_played: int = 0
    sets: tuple[tuple[bool, ...], ...] = ()  # by side: `counts_as_set` for each hand so far
    unranked: frozenset[Card] = frozenset()  # cards of `hand` that stand for any small card

    @property
    def deck(self) -> Deck:
        return adapt_deck(DECKS[self.rules.deck], self.hand)

    @property
    def trick_count(self) -> int:
        return self.rules.get_trick_count(self.players)

    @property
    def side_count(self) -> int:
        return seating.count_sides(self.players, self.partners)

    @property
    def bag_cost(self) -> float:
        return compute_bag_cost(self.rules)

    @property
    def bags_are_costly(self) -> bool:
        return self.bag_cost > self.rules.overtrick_points

    def get_side_seats(self, side: int) -> list[int]:
        """Return the seats of `side`, clockwise from the bidder."""
        return [
            (self.seat + turn) % self.players for turn in range(side, self.players, self.side_count)
        ]

    def get_bid(self, seat: int) -> Bid | None:
        """Return another seat's bid, or None if it is unknown or `seat` is the bidder's."""
        return self.bids[seat] if seat != self.seat and seat < len(self.bids) else None

    def get_all_bids(self, own_bid: Bid | None) -> list[Bid | None]:
        """Return one bid per seat, with `own_bid` for the bidder."""
        return [
            own_bid if seat == self.seat else self.get_bid(seat) for seat in range(self.players)
        ]

    def get_sets(self, side: int) -> tuple[bool, ...]:
        return self.sets[side] if self.sets else ()

    def get_pass_count(self, bid: Bid | None) -> int:
        """Return how many cards a blind nil, or for any other `bid` a nil, exchanges."""
        nil_pass = self.rules.nil_pass
        return 0 if nil_pass is None else nil_pass.blind_nil if bid == BLIND_NIL else nil_pass.nil

    @property
    def partner_bid(self) -> Bid | None:
        return self.get_bid(self.get_side_seats(0)[1]) if self.partners else None

    def get_violation(self, bid: Bid) -> str | None:
        """Return why the rules forbid `bid` regardless of the cards, or None."""
        partner = self.partner_bid
        if compute_contract([bid, partner]) > self.trick_count:
            return f"Your team cannot bid more than the {self.trick_count} tricks in the deal."
        scores = [standing.score for standing in self.standings] or [0]
        is_last_bid = partner is not None or not self.partners
        return get_bid_violation(
            self.rules,
            bid,
            partner_bid=partner,
            is_last_bid=is_last_bid,
            deficit=compute_deficit(scores, 0),
        )

    def is_allowed(self, bid: Bid) -> bool:
        return bid in list_bids(self.rules, self.trick_count) and not self.get_violation(bid)

    @property
    def legal_bids(self) -> list[Bid]:
        """The bids allowed after the bidder has seen `hand`."""
        return list(self._legal_bids)

    @cached_property  # advice reads it four times, which took 5% of a request
    def _legal_bids(self) -> tuple[Bid, ...]:
        bids = list_bids(self.rules, self.trick_count)
        spades: Bid = len(self.deck.group_by_suit(self.hand)[Suit.SPADES]) or bids[0]
        if self.rules.bidding in ("whiz", "mirror"):
            bids = [spades, NIL] if self.rules.bidding == "whiz" and spades != NIL else [spades]
        return tuple(bid for bid in bids if not is_blind(bid) and self.is_allowed(bid))

    @property
    def legal_blind_bids(self) -> list[Bid]:
        """The bids allowed before the bidder has seen any card."""
        bids = list_bids(self.rules, self.trick_count)
        return [bid for bid in bids if is_blind(bid) and not self.get_violation(bid)]


def compute_bag_cost(rules: Rules) -> float:
    """Return one bag's share of the bag penalty."""
    return rules.bag_penalty / rules.bag_limit if rules.bag_limit else 0


def is_blind(bid: Bid | None) -> bool:
    return bid == BLIND_NIL or is_blind_bid(bid)


def validate_table(context: BidContext) -> None:
    """Raise a validation error for invalid seats, rules, standings or bids."""
    players = context.players
    if players not in TRICKS_BY_PLAYER_COUNT or (context.partners and players != 4):
        raise GameValidationError(
            "A table has four partners, or 2 to 6 players in cutthroat.",
            code="invalid-player-count",
            field="players",
        )
    if len(context.standings) not in (0, context.side_count):
        raise GameValidationError(
            f"Give a standing for each of the {context.side_count} sides, yours first.",
            code="wrong-standing-count",
            field="standing",
        )
    player_names = (None,) * (players // context.side_count)
    starts = context.standings or (None,) * context.side_count
    sides = tuple(Side(player_names, start=start) for start in starts)
    validate_setup(Game(sides, rules=context.rules))
    if context.trick_count * players > len(context.deck.cards):
        raise GameValidationError(
            f"The coach’s deck of {len(context.deck.cards)} cannot deal "
            f"{context.trick_count} cards each to {players} players.",
            code="deck-too-small",
            field="rules",
        )
    if context.seat not in range(players) or len(context.bids) > players:
        raise GameValidationError(
            f"At most {players - 1} players bid before you.", code="too-many-bids", field="bids"
        )
    if context.hands_played not in range(MAX_HANDS + 1):
        raise GameValidationError(
            f"A game has 0 to {MAX_HANDS} hands played.", code="out-of-range", field="hands_played"
        )
    _validate_bids(context)


def validate_context(context: BidContext) -> None:
    """Raise a validation error unless the table is valid and the hand has a legal bid."""
    validate_table(context)
    hand = set(context.hand)
    if not (
        len(hand) == len(context.hand) == context.trick_count and hand <= {*context.deck.cards}
    ):
        raise GameValidationError(
            f"A hand is {context.trick_count} different cards of the deck.",
            code="invalid-hand",
            field="hand",
        )
    if is_blind_bid(context.partner_bid):
        raise GameValidationError(
            "Your team has bid blind, so there is no bid left to make.",
            code="team-bid-blind",
            field="bids",
        )
    if not context.legal_bids:
        raise GameValidationError(
            "After your partner’s bid, the rules leave this hand no bid.",
            code="no-legal-bid",
            field="bids",
        )


def _validate_bids(context: BidContext) -> None:
    valid_bids = list_bids(context.rules, context.trick_count)
    for bid in context.bids:
        if bid is not None and bid not in valid_bids:
            nil = ", or nil" if is_nil(valid_bids[0]) else ", or 0"
            raise GameValidationError(
                f"“{str(bid)[:20]}” is not a bid here. Give 1 to {context.trick_count}{nil}.",
                code="invalid-bid",
                field="bids",
            )
    for side in range(context.side_count):
        side_contract = compute_contract(map(context.get_bid, context.get_side_seats(side)))
        if side_contract > context.trick_count:
            raise GameValidationError(
                f"A team bid {side_contract}, but the deal has {context.trick_count} tricks.",
                code="contract-too-high",
                field="bids",
            )


def build_bid_context(
    game: Game, sheet: Sheet, seat: int, partner_share: Bid | None = None
) -> BidContext:
    """Return the context of `seat` in the upcoming hand, without cards.

    `partner_share` is the partner's part of a team bid. Raises a validation error if `seat` does
    not exist or the game has no hand to bid.
    """
    line = sheet.upcoming
    if seat not in game.seats:
        raise GameValidationError("This game has no such seat.", code="no-such-seat", field="seat")
    if sheet.ending:
        raise GameValidationError(
            "This game is over, so there is nothing to bid.", code="game-over"
        )
    if game.skips_bidding(line.number):
        raise GameValidationError(
            "The first hand bids itself, so there is nothing to bid.", code="hand-has-no-bids"
        )

    own_side, player_index = game.locate_seat(seat)
    entries = line.hand.bids or (None,) * len(game.sides)
    by_side = [list(_split_bid_by_player(game, entry)) for entry in entries]
    if game.partners and (partner_share is not None or isinstance(entries[own_side], int)):
        by_side[own_side][1 - player_index] = partner_share
    order = game.get_bidding_order(line.dealer)
    sides = [(own_side + step) % len(game.sides) for step in range(len(game.sides))]
    scored_lines = sheet.scored_lines
    return BidContext(
        seat=order.index(seat),
        bids=tuple(
            by_side[side][player_index] for side, player_index in map(game.locate_seat, order)
        ),
        rules=game.rules,
        players=len(game.seats),
        partners=game.partners,
        standings=tuple(sheet.standings[side] for side in sides),
        hands_played=len(scored_lines),
        sets=tuple(
            tuple(counts_as_set(game.rules, scored.scores[side]) for scored in scored_lines)
            for side in sides
        ),
    )


def _split_bid_by_player(game: Game, entry: SideBids) -> Sequence[Bid | None]:
    """Return one bid per player. A team bid does not say who holds what, so it is halved."""
    if isinstance(entry, tuple):
        return entry
    if not game.partners:
        return (entry,)
    if isinstance(entry, int):
        return entry - entry // 2, entry // 2 or None
    return entry, None
