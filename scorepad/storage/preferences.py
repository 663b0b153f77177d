"""The group's preferences, which apply to every game and page."""

from typing import Literal

from sqlite_utils import Database

type TrickWord = Literal["trick", "book"]


def get_trick_word(db: Database) -> TrickWord:
    """Return the group's word for a trick. The default is "trick"."""
    row = db.execute("SELECT value FROM preferences WHERE name = 'trick_word'").fetchone()
    return "book" if row == ("book",) else "trick"


def set_trick_word(db: Database, word: TrickWord) -> None:
    db.table("preferences").upsert({"name": "trick_word", "value": word}, pk="name")
