"""Splits a typed, pasted or dictated hand into tokens. `notation` assigns ranks to suits."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from enum import Enum, auto
from typing import NamedTuple

from scorepad.spades.cards import Suit


class Kind(Enum):
    RANK = auto()  # the text is one of 23456789TJQKALB, or X for any small card
    JOKER = auto()  # the text is BJ or LJ
    SUIT = auto()  # the text is one of SHDC
    VOID = auto()
    OF = auto()  # the next suit applies to the ranks before it
    NO = auto()  # the next suit is void
    COLON = auto()
    SEPARATOR = auto()  # the text is one of SEPARATORS
    UNKNOWN = auto()


class Token(NamedTuple):
    kind: Kind
    text: str = ""


# Strongest first. "&" is the word "and", and "^" starts a word that ends in its suit, such as QH.
SEPARATORS = ".\n;,&^ -"
SUIT_LETTERS = "SHDC"
SUIT_SYMBOLS = {"S": "♠♤", "H": "♥♡❤❣💖💗💓", "D": "♦♢◆◇🔶🔷💎", "C": "♣♧☘🍀"}
SUIT_WORDS = {name: suit.name[0] for suit in Suit for name in (suit.name, suit.name[:-1])}
SUIT_WORDS |= {"TRUMP": "S", "TRUMPS": "S", "CLOVER": "C", "CLOVERS": "C"}
MIN_SUIT_SIMILARITY = 0.8  # accepts "harts" and "dimonds", but not "cards"
NUMBER_WORDS = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"]
RANK_WORDS = dict(zip(NUMBER_WORDS[1:], "23456789T", strict=True))
RANK_WORDS |= {"ACE": "A", "KING": "K", "QUEEN": "Q", "JACK": "J", "DEUCE": "2", "DUCE": "2"}
RANK_WORDS |= {"TREY": "3", "TRAY": "3", "ATE": "8"}
FILLER_WORDS = frozenset(
    re.findall(
        r"\w+",
        """I IM IVE AM HAVE HAS HAD GOT HOLD HOLDING DEALT WAS MY HAND CARD CARDS IS ARE ITS THE AN
        IN ON FOR WITH PLUS THEN ALSO JUST ONLY SO OK OKAY UM UH HERE HERES PLEASE ONES OR
        SINGLETON DOUBLETON BARE LONE ONE LIKE WELL THANKS WHAT SHOULD BID""",
    )
)

_SUIT_WORD = "|".join(SUIT_WORDS)
_LENGTH_LABEL = re.compile(rf"\b(?:\d|{'|'.join(NUMBER_WORDS)}) ({_SUIT_WORD}) ?[:(]")
_HIGH_CARDS = r"\b(?:ACE|KING|QUEEN|JACK|TEN|(?:[AKQJT]|10)+)\b"
_LENGTH = rf"(?<![0-9] )\b([1-9]|{'|'.join(NUMBER_WORDS[:9])}) ({_SUIT_WORD})\b"
_WITH_CARDS = (
    rf",? (?:WITH|INCLUDING|HEADED BY|TO)((?:,?(?: AND)?(?: THE| AN)?[ -]{_HIGH_CARDS}"
    rf"(?! (?:OF )?(?:{_SUIT_WORD})))+)"
)
_LENGTH_WITH_CARDS = re.compile(_LENGTH + _WITH_CARDS)
_SUIT_LENGTH = re.compile(rf"{_LENGTH}(?:{_WITH_CARDS})?")
_SUIT = rf"[{''.join(SUIT_SYMBOLS.values())}]|(?:{_SUIT_WORD}|[SHDC])\b"
_OWN_SUIT = rf"( ONES| CARDS)?( OF| IN)? ?(?:{_SUIT})"
_SMALL = r"(?:SMALL|LOW|SPOTS?|RAGS?|MORE|OTHERS?|LITTLE ONES)\b"
_NO = "NO|ZERO|0|OUT OF|WITHOUT|NOT A SINGLE|(DONT|NOT) HAVE ANY|(VOID|NONE|NOTHING) (IN|OF)"
_REWRITES = {
    r"\bAS (WELL( AS)?|FOLLOWS)\b": " ",
    r"\(\d+( CARDS?)?\)(?= ?:)": "",  # a suit's length, as in "Spades (4): AK94"
    r"\b(BOTH|TWO|2) JOKERS\b|\bJOKER\W+JOKER\b": "BIG LITTLE",
    r"\b(HIGH|BIG)[ -]?JOKER\b": "BIG",
    r"\b(LOW|SMALL|LITTLE|LIL)[ -]?JOKER\b": "LITTLE",
    rf"\b(A|ONE) {_SMALL}": "X",
    **{
        rf"\b({word}|{count}) {_SMALL}": "X" * count
        for count, word in enumerate(NUMBER_WORDS[:8], start=1)
    },
    rf"\b{_SMALL}": "X",
    # In "king of spades and two small", the small cards are spades, unless their own suit follows.
    rf"\bOF ({_SUIT_WORD}),? (?:AND|WITH|PLUS) (X+)\b(?!{_OWN_SUIT})": r"\2 OF \1",
    r"\bBIG\b": "big",
    r"\b(LITTLE|LIL)( JOKERS)?\b": "little",
    r"\bTOO? OF\b": "2 OF",  # dictation
    r"\bFOR OF\b": "4 OF",
    rf"\b({_NO}) (?={_SUIT})": "no_",  # the underscore ends the word without a separator
    r"\b(VOID|NONE|NOTHING|EMPTY|NO CARDS|ZERO|N/A)\b": "void",
}
_KEYWORDS = {
    "big": Token(Kind.JOKER, "BJ"),
    "little": Token(Kind.JOKER, "LJ"),
    "BJ": Token(Kind.JOKER, "BJ"),
    "LJ": Token(Kind.JOKER, "LJ"),
    "no": Token(Kind.NO),
    "void": Token(Kind.VOID),
    "0": Token(Kind.VOID),
    "OF": Token(Kind.OF),
    ":": Token(Kind.COLON),
    "=": Token(Kind.COLON),
    **{text: Token(Kind.SEPARATOR, text) for text in ".\n;, -"},
    **{text: Token(Kind.SEPARATOR, ";") for text in "/|\t•·"},
    **{text: Token(Kind.SEPARATOR, "&") for text in ("AND", "&", "+")},
    **{text: Token(Kind.SEPARATOR, "-") for text in "–—−"},
    **{word: Token(Kind.RANK, rank) for word, rank in RANK_WORDS.items()},
}
_SYMBOL_LETTERS = str.maketrans(
    {symbol: letter for letter, symbols in SUIT_SYMBOLS.items() for symbol in symbols}
)
_SYMBOLS = "".join(SUIT_SYMBOLS.values())
_WORD = re.compile(rf"(?:[^\W_]|[{_SYMBOLS}])+|.", re.DOTALL)
_RANKS = "(?:B?L?[2-9TJQKAX]+|BL?|L)"
_CARD_WORD = re.compile(rf"{_RANKS}|[SHDC]|(?:{_RANKS}[SHDC])+|(?:[SHDC]{_RANKS})+")
_SYMBOL_WORD = re.compile(rf"[2-9TJQKALBX{_SYMBOLS}]+")
_BULLET = re.compile(r"^(?:[-–—*•·>]+ ?|\d[.)] )(?=\S)", re.MULTILINE)


def tokenize_hand(text: str) -> list[Token]:
    """Return the tokens of `text`, without filler words and unrelated punctuation."""
    return [token for word in _WORD.findall(_normalize_text(text)) for token in _read_word(word)]


def _normalize_text(text: str) -> str:
    """Return `text` in upper case, with phrases replaced by the lower-case `_KEYWORDS`."""
    # U+1F0A1 and its neighbors are named like "PLAYING CARD ACE OF SPADES".
    text = re.sub("[\U0001f0a1-\U0001f0de]", _name_card_character, text)
    text = unicodedata.normalize("NFKC", text).upper().replace("🔟", "T").replace("×", "X")
    # Variation selectors, keycaps and zero-width characters only affect how a symbol is drawn.
    text = re.sub("['’\ufe0e\ufe0f\u20e3\u200b-\u200f\ufeff]", "", text).strip()
    text = "\n".join(re.sub(" +", " ", line.strip()) for line in text.splitlines())
    if len(_BULLET.findall(text)) > 1:
        text = _BULLET.sub("", text)
    # "Four spades: A K 9 4" gives a length, if every suit is introduced in that way.
    if len(_LENGTH_LABEL.findall(text)) == len(re.findall(rf"\b(?:{_SUIT_WORD})\b", text)):
        text = _LENGTH_LABEL.sub(r"\1:", text)
    if not re.search(r"\bBIG\b|JOKER", text):
        text = re.sub(rf"\bLITTLE (?={_SUIT_WORD})", "SMALL ", text)
    # The article, where the ace would be spelled out too.
    if re.search(r"\b(ACE|KING|QUEEN|JACK)\b", text) and not re.search(r"\b[KQJ]\b", text):
        text = re.sub(rf"\bA (?!OF\b|SINGLE\b|{_SMALL}|{_SUIT})", "", text)
    text = re.sub(r"\bA (?=VOID|SINGLETON|DOUBLETON)", "", text)
    if _LENGTH_WITH_CARDS.search(text):  # then "2 diamonds" is a length too, and not the deuce
        text = _SUIT_LENGTH.sub(_expand_suit_length, text)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text.replace("10", "T")


def _expand_suit_length(match: re.Match[str]) -> str:
    """Return "FOUR SPADES WITH THE ACE AND KING" as "SPADES: AKXX"."""
    length = int(match[1]) if match[1].isdigit() else NUMBER_WORDS.index(match[1]) + 1
    words = re.findall(_HIGH_CARDS, match[3] or "")
    ranks = "".join(RANK_WORDS.get(word, word) for word in words).replace("10", "T")
    return f"{match[2]}: {ranks.ljust(length, 'X')};"


def _name_card_character(match: re.Match[str]) -> str:
    return f" {unicodedata.name(match[0], '').removeprefix('PLAYING CARD')} "


def _read_word(word: str) -> Iterator[Token]:
    if word in _KEYWORDS:
        yield _KEYWORDS[word]
    elif _CARD_WORD.fullmatch(word) or (_SYMBOL_WORD.fullmatch(word) and not word.isalpha()):
        yield from _read_card_letters(word.translate(_SYMBOL_LETTERS))
    elif len(parts := re.split(f"([{_SYMBOLS}])", word)) > 1:  # such as ♥void or ace♠
        for part in filter(None, parts):
            yield from _read_word(part)
    elif word in FILLER_WORDS or not word.isalnum():
        return
    elif names := get_close_matches(word, SUIT_WORDS, n=1, cutoff=MIN_SUIT_SIMILARITY):
        yield Token(Kind.SUIT, SUIT_WORDS[names[0]])
    else:
        yield Token(Kind.UNKNOWN, word)


def _read_card_letters(letters: str) -> Iterator[Token]:
    is_suffixed = letters[0] not in SUIT_LETTERS and letters[-1] in SUIT_LETTERS
    if is_suffixed:
        yield Token(Kind.SEPARATOR, "^")
    for letter in letters:
        if is_suffixed and letter in SUIT_LETTERS:
            yield Token(Kind.OF)
        yield Token(Kind.SUIT if letter in SUIT_LETTERS else Kind.RANK, letter)
