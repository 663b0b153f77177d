"""The group's word for "trick", and pronouns for teams, in text that Scorepad itself wrote."""

import re
from collections.abc import Iterator

from flask import g
from jinja2 import Environment, pass_context
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from jinja2.runtime import Context

from scorepad.spades.game import DEFAULT_TEAM_NAMES
from scorepad.storage import preferences
from scorepad.web.db import get_db

SUBJECT_PRONOUNS = dict(zip(DEFAULT_TEAM_NAMES, ("We", "They"), strict=True))
TRICK_PATTERN = re.compile(r"\b[Tt]rick(?=s?\b)")
MARKUP_OR_TRICK_PATTERN = re.compile(rf"([<>]|{TRICK_PATTERN.pattern})")


def format_subject(name: str) -> str:
    """Return a side's `name` as the subject of a sentence: "We" for "Us"."""
    return SUBJECT_PRONOUNS.get(name, name)


def get_trick_word() -> preferences.TrickWord:
    """Return the group's word, which is read once per request."""
    if "trick_word" not in g:
        g.trick_word = preferences.get_trick_word(get_db())
    word: preferences.TrickWord = g.trick_word
    return word


def reword(text: str) -> str:
    """Return `text` with the group's word for "trick". Do not pass text that a user typed."""

    def replace_match(match: re.Match[str]) -> str:
        return get_trick_word().capitalize() if match[0].istitle() else get_trick_word()

    return TRICK_PATTERN.sub(replace_match, text)


@pass_context  # otherwise Jinja applies the filter to a constant once, at compile time
def _reword_filter(_: Context, text: str) -> str:
    return reword(text)


class WordingExtension(Extension):
    """Adds the `reword` filter, and applies it to literal template text outside HTML tags."""

    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        environment.filters["reword"] = _reword_filter
        environment.filters["format_subject"] = format_subject

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        is_in_tag = False
        for token in stream:
            if token.type != "data":
                yield token
                continue
            for text in filter(None, MARKUP_OR_TRICK_PATTERN.split(token.value)):
                is_in_tag = text == "<" or (is_in_tag and text != ">")
                if is_in_tag or text not in ("trick", "Trick"):
                    yield Token(token.lineno, "data", text)
                    continue
                expression = ("string", text), ("pipe", "|"), ("name", "reword")
                for token_type, value in (
                    ("variable_begin", ""),
                    *expression,
                    ("variable_end", ""),
                ):
                    yield Token(token.lineno, token_type, value)
