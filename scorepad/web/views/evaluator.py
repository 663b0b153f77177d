"""The evaluator page, and the routes that store an advised bid or a kept hand in a game.

The page shows a hand's count at once, and simulates only if the query has `coach`.
"""

import random
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import TooManyRequests

from scorepad.coach import explanations
from scorepad.coach.advice import compute_advice, compute_blind_advice
from scorepad.coach.bid_context import BidContext, validate_context, validate_table
from scorepad.coach.count import count_hand, is_count_applicable
from scorepad.coach.formatting import format_percent
from scorepad.spades.bids import list_bids
from scorepad.spades.cards import DECKS
from scorepad.spades.errors import GameValidationError
from scorepad.spades.notation import format_hand, parse_hand
from scorepad.storage import entries, games, kept_hands
from scorepad.storage.entries import ConflictError
from scorepad.storage.keys import generate_id
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.editing import redirect_to_game
from scorepad.web.forms.evaluator import TableForm
from scorepad.web.forms.evaluator_hand import read_hand_input
from scorepad.web.forms.evaluator_seat import SeatForm
from scorepad.web.presenters.cards import get_displayed_card
from scorepad.web.presenters.coach_board import get_recap_key
from scorepad.web.presenters.evaluator import (
    build_option_table,
    build_suit_keys,
    choose_requested_suit,
)
from scorepad.web.presenters.scan import build_scan_review
from scorepad.web.simulation_limiter import acquire_simulation_slot

blueprint = Blueprint("evaluator", __name__)


@blueprint.get("/evaluate", endpoint="page")
@require_role(Role.ANONYMOUS)
def show_evaluator() -> ResponseReturnValue:
    args = request.args
    form = _load_seat_form(args, args["game"]) if "game" in args else TableForm(args)
    deck, hand_size = form.context.deck, form.context.trick_count

    def build_url(**extra_params: Any) -> str:
        params: dict[str, Any] = extra_params | form.query_params
        return url_for(".page", **params)

    if "deal" in args:
        return redirect(build_url(hand=format_hand(random.sample(deck.cards, hand_size))))

    hand = read_hand_input(args, deck, hand_size)
    context = replace(form.context, hand=hand.parsed.cards, unranked=hand.parsed.unranked)
    error = form.error_summary or _find_context_error(context)
    has_seen_cards = not hand.is_empty or (isinstance(form, SeatForm) and form.has_seen_cards)
    can_bid_blind = not has_seen_cards and bool(context.legal_blind_bids)
    is_complete = hand.is_complete and not hand.parsed.errors
    is_ready = not error and (is_complete or can_bid_blind)

    advice = blind = busy_message = None
    if is_ready and "coach" in args:
        try:
            with acquire_simulation_slot():
                if can_bid_blind:
                    blind = compute_blind_advice(context, with_team_bids=True)
                else:
                    advice = compute_advice(context)
        except TooManyRequests as busy_error:
            busy_message = busy_error.description

    html = render_template(
        "evaluator/page.html",
        form=form,
        is_in_game=isinstance(form, SeatForm),
        context=context,
        hand=hand,
        scan=build_scan_review(args.get("scan", ""), hand.parsed, deck),
        suit_keys=build_suit_keys(deck),
        count=count_hand(context.hand, context.rules, context.players),
        is_count_applicable=is_count_applicable(context.rules, context.players),
        error=error,
        has_seen_cards=has_seen_cards,
        is_complete=is_complete,
        is_ready=is_ready,
        advice=advice,
        blind=blind,
        busy_message=busy_message,
        option_table=advice and build_option_table(advice),
        requested_suit=advice and choose_requested_suit(hand.parsed, advice, args.get("requested")),
        build_url=build_url,
        explanations=explanations,
        format_percent=format_percent,
        displayed_cards=[get_displayed_card(card, context.unranked) for card in context.hand],
        get_displayed_card=partial(get_displayed_card, unranked=context.unranked),
        get_recap_key=get_recap_key,
    )
    # A phone shared between players must not cache the previous player's cards.
    headers = {"Cache-Control": "no-store"} if "game" in args else {}
    return html, 429 if busy_message else 200, headers


@blueprint.post("/games/<game_id>/advised-bid")
@require_role(Role.SCORER)
def enter_bid(game_id: str) -> ResponseReturnValue:
    """Store the posted bid. The form never contains the cards."""
    form = _load_seat_form(request.form, game_id)
    context = form.context
    bids = {str(bid): bid for bid in list_bids(context.rules, context.trick_count)}
    bid = bids.get(request.form.get("bid", ""))
    if bid is None or "hand_id" not in request.form or not (changes := form.build_changes(bid)):
        message = "That is not a whole bid. Go back and pick one."
        raise GameValidationError(message, code="invalid-bid", field="bid")
    # As on the keypad, a bid that violates the rules is stored only once the player has been told.
    violation = None if form.has_bid else form.find_violation(bid)
    if violation and violation != request.form.get("confirmed"):
        raise ConflictError(f"{violation} Nothing was entered.", code="rule-violation", field="bid")
    entry = entries.Entry(generate_id(), changes, seating=form.record.pad.seating)
    entries.write_entry(get_db(), game_id, entry)
    return redirect_to_game(game_id)


@blueprint.post("/games/<game_id>/kept-hand")
@require_role(Role.SCORER)
def keep_hand(game_id: str) -> ResponseReturnValue:
    """Store the posted `hand` with its advice, or with an empty `hand`, delete the stored one."""
    form = _load_seat_form(request.form, game_id)
    hand_id, context = form.record.upcoming_id, form.context
    if not (text := request.form.get("hand")):
        kept_hands.delete_kept_hand(get_db(), game_id, hand_id, form.player)
        return "", 204
    parsed = parse_hand(text, DECKS[context.rules.deck], context.trick_count)
    if parsed.all_errors:
        raise GameValidationError(" ".join(parsed.all_errors), code="invalid-hand", field="hand")
    context = replace(context, hand=parsed.cards, unranked=parsed.unranked)
    with acquire_simulation_slot():
        advice = compute_advice(context)
    best, cards = advice.best, format_hand(parsed.cards, parsed.unranked)
    bag_points = context.rules.bag_penalty * best.penalty_probability - context.bag_cost * best.bags
    kept_hand = kept_hands.KeptHand(
        hand_id, form.player, cards, advice.bid, context.partner_bid, best.points + bag_points
    )
    kept_hands.save_kept_hand(get_db(), game_id, kept_hand)
    return "", 204


def _load_seat_form(args: MultiDict[str, str], game_id: str) -> SeatForm:
    """Authorize the client and load the game. Raise if the coach is off or `hand_id` is stale."""
    # Authorize first, so that an anonymous client cannot tell whether `game_id` exists.
    if get_role(game_id) < Role.WATCHER:
        abort(401)
    record = games.load_game(get_db(), game_id)
    if not record.pad.settings.coach:
        abort(403, "This table has turned the coach off for this game.")
    if args.get("hand_id", str(record.upcoming_id)) != str(record.upcoming_id):
        message = "That advice was for another hand. Nothing was entered."
        raise ConflictError(message, code="stale-hand", field="hand_id")
    return SeatForm(args, record)


def _find_context_error(context: BidContext) -> str | None:
    try:
        (validate_context if len(context.hand) == context.trick_count else validate_table)(context)
    except GameValidationError as error:
        return str(error)
    return None
