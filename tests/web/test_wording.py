from flask import render_template_string

from scorepad.storage import preferences

TEMPLATE = """<a name="tricks" {{ "" }} id="trick">Tricks: 1 trick, overtrick, {{ name }}</a>
{{ "two tricks" | reword }}"""


def render_sample(app):
    with app.test_request_context():
        return render_template_string(TEMPLATE, name="Trick Shot")


def test_default_word_is_trick(app):
    assert "Tricks: 1 trick, overtrick, Trick Shot</a>\ntwo tricks" in render_sample(app)


def test_book_replaces_literal_text_but_not_markup_or_user_text(app, db):
    preferences.set_trick_word(db, "book")
    expected = '<a name="tricks"  id="trick">Books: 1 book, overtrick, Trick Shot</a>\ntwo books'
    assert render_sample(app) == expected
