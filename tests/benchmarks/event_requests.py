"""The requests of events, for the `server` benchmark."""

import json
from itertools import count, cycle

TEAMS = [[f"A{index}", f"B{index}"] for index in range(12)]
UNCOMPRESSED = {"Accept-Encoding": "identity"}  # for a response that is parsed
END_GAME = json.dumps([{"cell": "stopped", "seen": None, "value": "no-result"}])


def iter_event_requests(client):
    """Yield the name and action of each request. An action returns its response."""

    def add_event(event_format):
        return client.post(
            "/api/events", json={"format": event_format, "teams": TEAMS}, headers=UNCOMPRESSED
        )

    yield "POST /api/events, 12 teams", lambda: add_event("round-robin")
    event, night = add_event("round-robin").json, add_event("winners-stay").json
    path, game_id = f"/events/{event['id']}", event["games"][0]
    night_path = f"/games/{night['games'][0]}"
    pages = ("", "/tv", "/recap", "/card.svg", "/links", "/teams", "/tables/1")
    for name, url in {
        **{page: page for page in ("/events", "/events/new", "/group")},
        **{f"/events/ID{page}": path + page for page in pages},
        "/events/ID/results/ID": f"{path}/results/{game_id}",
        "/api/events/ID": f"/api{path}",
        "/games/ID/roster": f"{night_path}/roster",
    }.items():
        yield f"GET {name}", lambda url=url: client.get(url)

    scores, resume_forms = count(500), cycle([{}, {"resume": ""}])
    for name, url, get_form in (
        ("choose a team", f"/games/{game_id}/team", lambda: {"side": 0}),
        (
            "a result from paper",
            f"{path}/results/{game_id}",
            lambda: {"first_score": next(scores), "second_score": 0},
        ),
        ("settle a dispute", f"{path}/disputes/{game_id}", dict),
        ("extend the clock", f"{path}/clock", dict),
        ("end or resume a tournament", f"{path}/end", lambda: next(resume_forms)),
        ("replace an event's links", f"{path}/links", dict),
        ("replace the group link", "/group", dict),
    ):
        yield name, lambda url=url, get_form=get_form: client.post(url, data=get_form())

    game_ids = night["games"]

    def end_game():
        client.post(f"/games/{game_ids[-1]}/changes", data={"changes": END_GAME})

    def seat_next_pair():
        end_game()
        response = client.post(f"/games/{game_ids[-1]}/rematch", data={"next": ""})
        game_ids.append(response.location.rpartition("/")[2])
        return response

    def seat_next_pair_by_api():
        end_game()
        response = client.post(
            f"/api/events/{night['id']}/games", json={"after": game_ids[-1]}, headers=UNCOMPRESSED
        )
        game_ids.append(response.json["games"][-1])
        return response

    yield "end a game and seat the next pair", seat_next_pair
    yield "the same through the API", seat_next_pair_by_api
    yield "change a lineup", lambda: client.post(f"/games/{game_ids[-1]}/lineup", data={"swap": ""})
