"""Duplicate form submissions, on a view that has no protection of its own."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from flask import abort, flash, redirect, render_template_string, request

from scorepad.web import submissions
from tests.helpers.factories import HOUSE_KEY
from tests.helpers.forms import Form

PAGE = """{% import "macros.html" as macros %}<form method="post">{{ macros.render_csrf() }}</form>
{{ get_flashed_messages() | join }}"""


class CountingView:
    def __init__(self):
        self.call_count, self.error_status = 0, None
        self.started, self.may_finish = threading.Event(), threading.Event()
        self.may_finish.set()

    def __call__(self):
        if request.method == "GET":
            return render_template_string(PAGE)
        self.call_count += 1
        self.started.set()
        assert self.may_finish.wait(10)
        if self.error_status == 500:
            raise RuntimeError
        if self.error_status:
            abort(self.error_status)
        flash("Counted.")
        response = redirect(f"/count?n={self.call_count}", 303)
        response.set_cookie("count", str(self.call_count))
        return response


@pytest.fixture
def view(app):
    view = CountingView()
    app.config["PROPAGATE_EXCEPTIONS"] = False
    app.add_url_rule("/count", "count", view, methods=["GET", "POST"])
    return view


@pytest.fixture
def form(view, admin_client):
    return Form(admin_client, "/count")


def copy_client(app, client):
    """Return a client with the same session, whose responses `client` never receives."""
    copy, cookie = app.test_client(), client.get_cookie(app.config["SESSION_COOKIE_NAME"])
    copy.set_cookie(cookie.key, cookie.value)
    return copy


@pytest.mark.parametrize("is_first_response_lost", [True, False])
def test_a_duplicate_gets_the_first_result(app, view, form, admin_client, is_first_response_lost):
    first_client = copy_client(app, admin_client) if is_first_response_lost else admin_client
    first_client.post("/count", data=form.values)
    assert form.submit().response.location == "/count?n=1"
    assert (view.call_count, admin_client.get_cookie("count").value) == (1, "1")
    assert admin_client.get("/count").text.count("Counted.") == 1


def test_duplicates_wait_for_the_first_request_on_one_thread(app, view, form, admin_client):
    view.may_finish.clear()
    with ThreadPoolExecutor(4) as executor:

        def submit():
            return executor.submit(copy_client(app, admin_client).post, "/count", data=form.values)

        first = submit()
        assert view.started.wait(10)
        duplicates = as_completed([submit() for _ in range(3)], timeout=10)
        assert [next(duplicates).result().status_code for _ in range(2)] == [409, 409]
        view.may_finish.set()
        assert first.result().location == next(duplicates).result().location == "/count?n=1"


@pytest.mark.parametrize("status", [400, 500, 503])
def test_a_failed_submission_can_be_retried(view, form, status):
    view.error_status = status
    assert form.submit().response.status_code == status
    view.error_status = None
    assert form.submit().is_accepted


def test_another_page_value_or_file_is_a_new_submission(view, form, admin_client):
    form.submit()
    Form(admin_client, "/count").submit()
    form.submit(button="other")
    for content in (b"one", b"two", b"two"):
        form.submit(file=(io.BytesIO(content), "games.csv"))
    assert view.call_count == 5


def test_a_result_is_not_replayed_to_another_session(app, form):
    form.submit()
    other = app.test_client()
    assert other.post("/count", data=form.values).status_code == 401
    other.get(f"/count?key={HOUSE_KEY}", follow_redirects=True)
    assert other.post("/count", data=form.values).status_code == 400


@pytest.mark.parametrize(("limit", "value"), [("MAX_SUBMISSIONS", 1), ("RETENTION_SECONDS", 0)])
def test_old_results_are_evicted(view, form, monkeypatch, limit, value):
    monkeypatch.setattr(submissions, limit, value)
    for button in ("a", "b", "a"):
        form.submit(button=button)
    assert view.call_count == 3


def test_duplicate_has_the_body_that_its_content_length_states(view, admin_client):
    form = Form(admin_client, "/count")
    first, duplicate = (form.submit().response for _ in range(2))
    assert (view.call_count, duplicate.data) == (1, first.data)
    assert duplicate.content_length == len(duplicate.data)
