"""Two games that differ only in a secret look the same to every other seat, by every way out."""

import json
import re
import sqlite3
from contextlib import closing
from random import Random

import msgspec
import pytest
from fuzzing import MORE
from personae_table import STATS
from serving import photo

from stakes.core.forms.filling import at_random
from stakes.core.forms.prompts import Prompt
from stakes.files.pictures import id_of, prepare

SEATS = ("GM", "Red", "Blue", "Slow")
# Chance would make the twins differ, and the rest would rightly give the secret away.
LEFT_OUT = {
    "roll",
    "throw",
    "dice",
    "bot",
    "add_bot",
    "hand_over",
    "remove",
    "away",
    "deadline",
    "standing",
    "edit_post",
    "rename",
    "setup",
    "finish",
}
API = (
    "",
    "/log",
    "/export",
    "/transcript",
    "/transcript?format=html",
    "/sheets",
    "/search?q=a",
    "/search?q=poison",
    "/notices",
    "/notebook",
    "/contents",
    "/recap?session=1",
    "/transcript?short=true",
)
PAGES = (
    *("", "/update", "/earlier?before=40", "/read", "/search?q=e", "/search?q=poison"),
    *("/notebook", "/page?title=Poison", "/page?title=Spy", "/recap?session=1", "/contents"),
)
PROBES = (
    {"move": "reveal", "name": "Poisoner"},
    {"move": "retire", "name": "Poisoner", "hidden": True},
    {"move": "edit", "name": "Poisonr"},
    {"move": "compel", "against": "Poisoner", "quality": "Venom", "text": "x", "strength": 1},
    {"move": "bid", "amount": 1, "for": "Red"},
    {"move": "undo", "position": 999},
    {"move": "show_page", "title": "Poisons"},
    {"move": "remove_page", "title": "Poison"},
    {"move": "page", "title": "Mine", "picture": id_of(prepare(photo(), ""))},
    {"move": "compel", "against": "Spy", "quality": "Poisons wells", "text": "x", "strength": 1},
)


@pytest.fixture
def posting(serve, webhook):
    """A server whose notices all stay in its outbox, since the service asks it to wait."""
    webhook.answers = [(429, {"Retry-After": "3600"})] * 100
    return serve("--notices", webhook.url), webhook


def hide_a_character(table, random):
    move = "npc" if table.game == "starflower" else "identity"
    table.send("GM", move, name=random.choice(["Poisoner", "Lurker"]), hidden=True)


def write_a_page_with_a_picture(table, random):
    picture = table.upload("Slow", photo()).json()["picture"]
    table.move("Slow", "page", title="Poison", text=f"Ash {random.random()}", picture=picture)


def prepare_a_scene(table, random):
    picture = table.upload("GM", photo()).json()["picture"]
    scene = {"title": "Poison", "text": f"Ash {random.random()}", "picture": picture}
    table.send("GM", "prepare_scene", replaces="Poison", **scene)


def roll_in_secret(table, random):
    table.move("Slow", "roll", dice="2d6", to="Slow")


def keep_a_secret_on_a_sheet(table, random):
    secrets = {"secret_notes": f"Poison {random.random()}"}
    if table.game == "starflower":
        table.send("Slow", "edit", name="Spy", secret_qualities=["Poisons wells"], **secrets)
    elif spy := table.get("Slow").json()["state"]["identities"].get("Spy"):
        table.send("Slow", "edit", name="Spy", sheet=spy["sheet"] | secrets)


def whisper(table, random):
    table.move("Red", "say", to="Blue", text=f"Ash {random.random()}")


def set_standing_answers(table, random):
    table.move(
        "Slow", "standing", answers={"accept_from": random.randint(90, 99)}
    )  # too high to be given


def change_a_bid(table, random):
    if "Red" in (table.get("Red").json()["state"]["conflict"] or {}).get("answered", ()):
        table.send("Red", "bid", amount=random.randint(0, 3))


def plain(table, text):
    """Without what differs between any two tables: the id, the times, and the file's checksum."""
    return re.sub(rf"{table.id}|\d{{10}}\.\d+|[0-9a-f]{{64}}", "", text)


def ways_out(table, seat):
    get, headers = table.server.http.get, table.auth(seat)
    answers = [get(table.path + tail, headers=headers) for tail in API]
    answers += [get(f"/t/{table.id}{tail}", headers=headers) for tail in PAGES]
    assert {answer.status_code for answer in answers} == {200}
    return [plain(table, answer.text) for answer in answers]


@pytest.mark.parametrize("seed", range(MORE))
@pytest.mark.parametrize(
    ("game", "secret", "knowing"),
    [
        ("starflower", hide_a_character, {"GM"}),
        ("personae", hide_a_character, {"GM"}),
        ("starflower", whisper, {"Red", "Blue"}),
        ("starflower", set_standing_answers, {"Slow"}),
        ("sealed", write_a_page_with_a_picture, {"Slow"}),
        ("sealed", prepare_a_scene, {"GM"}),
        ("sealed", roll_in_secret, {"Slow"}),
        ("starflower", keep_a_secret_on_a_sheet, {"Slow", "GM"}),
        ("personae", keep_a_secret_on_a_sheet, {"Slow", "GM"}),
        ("sealed", change_a_bid, {"Red"}),
    ],
)
def test_a_secret_changes_nothing_for_anyone_else(posting, game, secret, knowing, seed):
    server, webhook = posting
    random, others = Random(seed), [seat for seat in SEATS if seat not in knowing]
    one, other = twins = [server.table(game, *SEATS, dice="typed") for _ in range(2)]
    listener = others[0]
    for table in twins:
        for seat, scope in (*((each, "seat") for each in others), ("GM", "table")):
            assert table.notify(seat, f"{webhook.url}/topic", scope).is_success
    with one.socket(listener) as views, other.socket(listener) as twin_views:
        for table in twins if secret is keep_a_secret_on_a_sheet else ():
            spy = {"attributes": STATS} if game == "personae" else {}
            table.move("Slow", "identity" if spy else "character", name="Spy", **spy)
        if game == "sealed":  # Slow never answers, so no bid is ever shown
            for table in twins:
                table.move("GM", "conflict", text="Who?")
                table.move("Red", "pass")
        for _ in range(30):
            secret(other, random)
            seat = random.choice(SEATS[:3])
            body = next_move(one, seat, random, probing=seat in others)
            answers = [table.post(seat, body) for table in twins]
            if seat in others:
                assert plain(one, answers[0].text) == plain(other, answers[1].text), body
        for table in twins:
            table.move("GM", "say", text="The end")
        last = one.get(listener).json()
        sent = [pushed(each, last) for each in (views, twin_views)]
    # A slow reader skips views, so neither need get all. But no push may tell of a secret alone.
    assert all(len(set(each)) == len(each) for each in sent)
    for seat in others:
        assert ways_out(one, seat) == ways_out(other, seat)
        with one.socket(seat, "/t") as page, other.socket(seat, "/t") as twin_page:
            assert plain(one, page.recv(10)) == plain(other, twin_page.recv(10))
    assert outbox(one) == outbox(other) != []
    assert any(ways_out(one, seat) != ways_out(other, seat) for seat in knowing)


def outbox(table):
    with closing(sqlite3.connect(table.server.data / "stakes.sqlite3")) as store:
        notices = "SELECT seat, text, link FROM outbox WHERE table_id = ? ORDER BY id"
        return store.execute(notices, [table.id]).fetchall()


def next_move(table, seat, random, probing):
    if probing and random.random() < 0.25:
        return random.choice(PROBES)
    offered = msgspec.convert(table.get(seat).json()["prompts"], list[Prompt])
    # The GM's undo would take back the secret itself.
    usable = [p for p in offered if p.move not in LEFT_OUT and (p.move, seat) != ("undo", "GM")]
    weights = [10 if each.waiting or each.place != "menu" else 1 for each in usable]
    body = at_random(random.choices(usable, weights)[0], random)
    # Whoever knows the secret counts more entries, so positions differ between the twins.
    return {name: value for name, value in body.items() if name not in ("position", "back_to")}


def pushed(socket, last):
    """The position of each view that was sent."""
    views = [json.loads(socket.recv(10))]
    while views[-1]["position"] < last["position"]:
        views.append(json.loads(socket.recv(10)))
    assert views[-1] == last
    return [view["position"] for view in views]


def test_nothing_stored_or_logged_says_who_paused_or_kept_a_subject_out(serve):
    """Whoever asks, and from wherever, the same bytes are written."""
    server, written = serve(), []
    for seat in ("Red", "Blue"):
        table = server.table("sealed", "GM", "Red", "Blue")
        headers = table.auth(seat) | {"X-Forwarded-For": "203.0.113.77", "User-Agent": "Telltale"}
        for n, body in enumerate(
            ({"move": "pause"}, {"move": "keep_out", "subject": "Spiders"}, {"move": "resume"})
        ):
            keyed = headers | {"Idempotency-Key": f"telltale-{n}"}
            assert server.http.post(f"{table.path}/moves", json=body, headers=keyed).is_success
        whole = server.http.get(
            f"/operator/tables/{table.id}", headers={"Authorization": f"Bearer {server.key}"}
        )
        written.append(plain(table, whole.text))
        assert [set(entry) for entry in whole.json()["entries"][-3:]] == [{"at", "events"}] * 3
    assert written[0] == written[1]
    stored = server.stored().lower()
    assert b"spiders" in stored
    assert not any(each in stored for each in (b"telltale", b"203.0.113.77"))
    assert "moves" not in server.errors.read_text()
