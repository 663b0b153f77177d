"""Parses and formats hands: `AK94.Q72.T5.K863`, `AKxx Qxx xx Kxxx`, `♠AK94 ♥Q72`, `AS KS 10h`."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from scorepad.spades.cards import ACE, BIG_JOKER, LITTLE_JOKER, Card, Deck, Suit
from scorepad.spades.formatting import format_count
from scorepad.spades.hand_tokens import SEPARATORS, SUIT_LETTERS, Kind, Token, tokenize_hand

MAX_TEXT_LENGTH = 600
MAX_QUOTE_LENGTH = 20
MAX_ERROR_COUNT = 6
MAX_SMALL_RANK = 9

RANK_LETTERS = dict(enumerate("23456789TJQKALB", start=2))
RANK_BY_LETTER = {letter: rank for rank, letter in RANK_LETTERS.items()}
JOKERS = {"BJ": BIG_JOKER, "LJ": LITTLE_JOKER}
_CARDS = (Kind.RANK, Kind.VOID)

# A card, a suit for an `x` in that suit, or an error message.
type _Item = Card | Suit | str


class ParsedHand(NamedTuple):
    cards: tuple[Card, ...]  # sorted
    errors: tuple[str, ...]
    hand_size: int
    unranked: frozenset[Card] = frozenset()  # the items of `cards` that stand for an `x`

    @property
    def count_error(self) -> str | None:
        excess = len(self.cards) - self.hand_size
        if not excess:
            return None
        fix = f"take {excess} away" if excess > 0 else f"add {-excess} more"
        card_count = format_count(len(self.cards), "card")
        return f"That is {card_count}, and a hand has {self.hand_size}: {fix}."

    @property
    def all_errors(self) -> tuple[str, ...]:
        return (*self.errors, self.count_error) if self.count_error else self.errors


def parse_hand(text: str, deck: Deck, hand_size: int) -> ParsedHand:
    """Return every card that `text` names, and an error message for each invalid part.

    Unknown words are ignored if the rest is a whole hand, unless one could be a suit's name.
    """
    if len(text) > MAX_TEXT_LENGTH:
        message = f"A hand is typed in at most {MAX_TEXT_LENGTH} characters."
        return ParsedHand((), (message,), hand_size)
    tokens = tokenize_hand(text)
    known_tokens = [token for token in tokens if token.kind != Kind.UNKNOWN]
    named_suits = {token.text for token in tokens if token.kind == Kind.SUIT}
    if not named_suits:
        items = list(_parse_positional(known_tokens, hand_size))
    else:
        items = _parse_named_voids(known_tokens, hand_size) or list(_parse_labeled(known_tokens))
    hand = _build_hand(items, deck, hand_size)
    if hand.all_errors or (0 < len(named_suits) < len(Suit) and _has_inner_unknown(tokens)):
        words = [_describe_unknown(token.text) for token in tokens if token.kind == Kind.UNKNOWN]
        return _build_hand([*words, *items], deck, hand_size)
    return hand


def fill_hand(
    cards: Collection[Card], lengths: Mapping[Suit, int], deck: Deck, hand_size: int
) -> ParsedHand:
    """Return `cards` plus an `x` for each card missing from `lengths`. Three imply the fourth."""
    suits, lengths = adapt_deck(deck, cards).group_by_suit(cards), dict(lengths)
    errors = [
        f"You said {format_count(length, suit.plural[:-1])}, but picked {len(suits[suit])}."
        for suit, length in lengths.items()
        if length < len(suits[suit])
    ]
    if len(lengths) == len(Suit) - 1:
        (last_suit,) = set(Suit) - lengths.keys()
        lengths[last_suit] = hand_size - sum(
            max(length, len(suits[suit])) for suit, length in lengths.items()
        )
    small_cards = [suit for suit in lengths for _ in range(lengths[suit] - len(suits[suit]))]
    return _build_hand([*errors, *cards, *small_cards], deck, hand_size)


def adapt_deck(deck: Deck, cards: Collection[Card]) -> Deck:
    """Return `deck`, or if `cards` has a deuce that it omits, a variant that omits another card.

    Tables differ in which plain deuces make room for the jokers.
    """
    if not any(card in cards for card in deck.removed):
        return deck
    side_cards = sorted(card for card in deck.cards if card not in deck.trumps)
    removable = [card for card in (*deck.removed, *side_cards) if card not in cards]
    return _build_deck(deck.promoted, tuple(removable[: len(deck.removed)]))


_build_deck = lru_cache(maxsize=64)(Deck)  # decks compare by identity, and are cache keys


def list_small_cards(deck: Deck, suit: Suit) -> list[Card]:
    """Return the cards of `suit` that an `x` can stand for, lowest first."""
    cards = reversed(deck.suits[suit])
    return [card for card in cards if card.rank <= MAX_SMALL_RANK and card not in deck.promoted]


def format_hand(hand: Iterable[Card], unranked: Collection[Card] = ()) -> str:
    """Return spades.hearts.diamonds.clubs, with B and L for the jokers and x for `unranked`."""
    cards = sorted(hand, key=lambda card: (card in unranked, -card.rank))
    letters = [(card.suit, "x" if card in unranked else RANK_LETTERS[card.rank]) for card in cards]
    return ".".join("".join(text for owner, text in letters if owner == suit) for suit in Suit)


def _build_hand(items: Sequence[_Item], deck: Deck, hand_size: int) -> ParsedHand:
    cards: list[Card] = []
    errors: list[str] = []
    deck = adapt_deck(deck, [item for item in items if isinstance(item, Card)])
    for item in items:
        if isinstance(item, str):
            errors.append(item)
        elif item in cards:
            errors.append(f"The {item.name} is there twice.")
        elif isinstance(item, Card) and item not in deck.cards:
            errors.append(f"The {item.name} is not in this deck.")
        elif isinstance(item, Card):
            cards.append(item)
    unranked: list[Card] = []
    for suit in Suit:
        free_cards = [card for card in list_small_cards(deck, suit) if card not in cards]
        unranked += free_cards[: items.count(suit)]
        if items.count(suit) > len(free_cards):
            errors.append(f"The deck does not have that many small {suit.plural}.")
    distinct_errors = tuple(dict.fromkeys(errors))[:MAX_ERROR_COUNT]
    return ParsedHand(
        deck.sort_cards(cards + unranked), distinct_errors, hand_size, frozenset(unranked)
    )


def _has_inner_unknown(tokens: list[Token]) -> bool:
    indexes = [index for index, token in enumerate(tokens) if token.kind in (Kind.RANK, Kind.SUIT)]
    return _has_kind(tokens[indexes[0] : indexes[-1]], [Kind.UNKNOWN])


def _parse_named_voids(tokens: list[Token], hand_size: int) -> list[_Item]:
    """Parse "AK94, no hearts, QT752, K863". Return nothing unless only void suits are named."""
    labels = [
        (before, token)
        for before, token in pairwise([Token(Kind.OF), *tokens])
        if token.kind == Kind.SUIT
    ]
    if any(before != Token(Kind.NO) for before, _ in labels):
        return []
    marked = [Token(Kind.VOID) if token.kind == Kind.SUIT else token for token in tokens]
    items = list(_parse_positional(marked, hand_size))
    suits = {item.suit if isinstance(item, Card) else item for item in items}
    return (
        [] if any(Suit(SUIT_LETTERS.index(token.text)) in suits for _, token in labels) else items
    )


def _parse_positional(tokens: list[Token], hand_size: int) -> Iterator[_Item]:
    """Parse groups of ranks in the order spades, hearts, diamonds, clubs."""
    if tokens[:2] == [Token(Kind.JOKER, "BJ"), Token(Kind.SEPARATOR, ".")]:
        tokens = [
            Token(Kind.RANK, "B"),
            Token(Kind.RANK, "J"),
            *tokens[1:],
        ]  # as `format_hand` does
    yield from (JOKERS[token.text] for token in tokens if token.kind == Kind.JOKER)
    card_count = sum(token.kind in (Kind.RANK, Kind.JOKER) for token in tokens)
    groups = _split_into_suits(tokens, is_complete=card_count >= hand_size)
    for suit, group in zip(Suit, groups, strict=False):
        yield from _read_ranks(group, suit)
    if any(map(_join_ranks, groups[len(Suit) :])):
        yield "That is more than four suits. Put a dot between suits, as in AK94.Q72.T5.K863."
    elif len(groups) < len(Suit) and card_count == hand_size:
        yield "Which suit is missing? Mark it with a dash, as in AK94 - QT752 K863."


def _split_into_suits(tokens: list[Token], *, is_complete: bool) -> list[list[Token]]:
    """Return the first split that gives four groups, or else the one at the strongest separator."""
    splits = []
    for separator in ".\n;, -":
        groups = _split_at(tokens, separator)
        # "Big, Little, AK94, …" lists the jokers apart from the other spades.
        suits = [group for group in groups if _is_void_mark(group) or _has_kind(group, _CARDS)]
        with_jokers = [
            group for group in groups if group in suits or _has_kind(group, [Kind.JOKER])
        ]
        # Only between punctuation marks does an empty group mean a void.
        candidates = [suits, with_jokers] if separator == " " else [groups, suits, with_jokers]
        for candidate in candidates:
            if len(candidate) == len(Suit):
                return candidate
        if len(suits) > 1 or (separator == "." and len(groups) > 2):
            splits.append(groups if separator == "." else suits)
            if separator == ".":
                break
    is_unbroken = (
        not any(map(_is_void_mark, _split_at(tokens, " "))) and Token(Kind.VOID) not in tokens
    )
    is_oversplit = not splits or len(splits[0]) > len(Suit)
    if (
        is_complete
        and is_unbroken
        and is_oversplit
        and len(runs := _split_descending_runs(tokens)) == len(Suit)
    ):
        return runs
    return splits[0] if splits else _split_at(tokens, ".")


def _split_descending_runs(tokens: list[Token]) -> list[list[Token]]:
    """Split "A K 9 4 Q 7 2 10 5 K 8 6 3" wherever the rank rises."""
    ranks = [token for token in tokens if token.kind == Kind.RANK]
    runs = [ranks[:1]]
    for previous, token in pairwise(ranks):
        if "X" in previous.text + token.text:
            return []
        if RANK_BY_LETTER[token.text] >= RANK_BY_LETTER[previous.text]:
            runs.append([])
        runs[-1].append(token)
    return runs


def _parse_labeled(tokens: list[Token]) -> Iterator[_Item]:
    """Parse ranks whose suits are named, each before or after its ranks."""
    yield from (JOKERS[token.text] for token in tokens if token.kind == Kind.JOKER)
    tokens = [
        token for token in tokens if token.kind != Kind.JOKER and token.text not in (" ", "-")
    ]
    prefix: Suit | None = None  # the suit that awaits its ranks
    pending: list[Token] = []
    has_suffix = False
    for index, token in enumerate(tokens):
        if token.kind == Kind.VOID and prefix is not None and not _join_ranks(pending):
            prefix, pending = None, []
            continue
        if token.kind != Kind.SUIT:
            pending.append(token)
            continue
        suit, following = Suit(SUIT_LETTERS.index(token.text)), tokens[index + 1 :]
        if pending[-1:] == [Token(Kind.NO)]:
            yield from _read_ranks(pending, prefix)
            prefix = None
        elif _is_suffix(pending, following, has_prefix=prefix is not None):
            yield from _read_shared_ranks(pending, prefix, suit)
            prefix, has_suffix = None, True
        elif (
            has_suffix
            and _join_ranks(pending[-1:])
            and not _has_kind(following, [*_CARDS, Kind.COLON])
        ):
            yield _describe_ambiguity(pending, prefix, suit)
            prefix = None
        else:
            yield from _read_ranks(pending, prefix)
            prefix = suit
        pending = []
    yield from _read_ranks(pending, prefix)


def _is_suffix(pending: list[Token], following: list[Token], *, has_prefix: bool) -> bool:
    """Return whether a suit between `pending` and `following` names the ranks before it."""
    if pending[-1:] == [Token(Kind.OF)]:
        return True
    if following[:1] == [Token(Kind.COLON)]:
        return False
    if not has_prefix:
        return _has_kind(pending, _CARDS)
    # "Spades AK94, Q72 hearts" changes order; "♠ A, K, 9, 4 ♥ Q, 7" does not.
    groups = [ranks for group in _split_at(pending, ".\n;,&") if (ranks := _join_ranks(group))]
    is_list = all(len(ranks) == 1 for ranks in groups) and _join_ranks(following[:1])
    return bool(_join_ranks(pending[-1:])) and len(groups) > 1 and not is_list


def _read_shared_ranks(tokens: list[Token], prefix: Suit | None, suffix: Suit) -> Iterator[_Item]:
    """Divide the ranks between two suit names at the one strongest separator, if there is one."""
    rank_indexes = [index for index, token in enumerate(tokens) if token.kind == Kind.RANK]
    if prefix is None or not rank_indexes:
        yield from _read_ranks(tokens, suffix)
        return
    before, inner = tokens[: rank_indexes[0]], tokens[rank_indexes[0] :]
    for separator in SEPARATORS:
        groups = [group for group in _split_at(inner, separator) if _join_ranks(group)]
        if len(groups) == 2 or (len(groups) > 2 and separator == "^"):
            yield from _read_ranks(groups[0], prefix)
            yield from _read_ranks([token for group in groups[1:] for token in group], suffix)
            return
        if len(groups) > 2:
            break
    else:
        if any(token.kind == Kind.SEPARATOR and token.text != "^" for token in before):
            yield from _read_ranks(tokens, suffix)  # `prefix` has no cards
            return
    yield _describe_ambiguity(tokens, prefix, suffix)


def _read_ranks(tokens: Sequence[Token], suit: Suit | None) -> Iterator[_Item]:
    letters = _join_ranks(tokens)
    if suit is None:
        yield from [f"{_quote_text(letters)} has no suit."] if letters else []
        return
    for letter in letters:
        if letter == "X":
            yield suit
        elif RANK_BY_LETTER[letter] <= ACE or suit == Suit.SPADES:
            yield Card(RANK_BY_LETTER[letter], suit)
        else:
            yield f"{_quote_text(letter)} is not a card in {suit.plural}."


def _split_at(tokens: Sequence[Token], separators: str) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == Kind.SEPARATOR and token.text in separators:
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def _join_ranks(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens if token.kind == Kind.RANK)


def _has_kind(tokens: Sequence[Token], kinds: Collection[Kind]) -> bool:
    return any(token.kind in kinds for token in tokens)


def _is_void_mark(tokens: Sequence[Token]) -> bool:
    return {token.text for token in tokens} - {" "} == {"-"}


def _describe_ambiguity(tokens: Sequence[Token], prefix: Suit | None, suffix: Suit) -> str:
    suits = suffix.plural if prefix is None else f"{prefix.plural} or {suffix.plural}"
    return f"Is {_quote_text(_join_ranks(tokens))} {suits}? Name each suit before its cards."


def _describe_unknown(word: str) -> str:
    if word in ("JOKER", "JOKERS"):
        return "Say which joker: big or little."
    return f"{_quote_text(word)} is not a card."


def _quote_text(text: str) -> str:
    return f"“{text[:MAX_QUOTE_LENGTH]}{'…' * (len(text) > MAX_QUOTE_LENGTH)}”"
