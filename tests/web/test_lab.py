"""Lab work is done apart from the tables, within a budget."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from xml.etree import ElementTree

import httpx
import psutil
import pytest
from msgspec import to_builtins
from serving import until

from stakes.core.refusal import TooLarge
from stakes.lab.page.questions import Question, answer
from stakes.lab.page.workers import LabWorkers

REROLLS = {
    f"{side}_{how}": 4 for side in ("actor", "reactor") for how in ("reroll", "force_reroll")
}
ENDLESS = {
    "study": "personae-odds",
    "values": {"actor": "8", "reactor": "8", **REROLLS},
    "rule_sets": [{"die": die, "read": "best_two"} for die in range(95, 101)],
}
QUICK = Question("dice", {"expressions": ["3d6"]})


def run(worker, question):
    """In a thread, since the browser tests keep an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, worker.run(answer, question)).result()


def test_a_game_goes_on_while_the_lab_is_flooded(own_server):
    table = own_server.table("sealed")
    with ThreadPoolExecutor(8) as pool:
        asked = [pool.submit(own_server.http.post, "/lab/answer", json=ENDLESS) for _ in range(8)]
        assert next(as_completed(asked)).result().status_code == 429
        assert table.move("GM", "scene")["scene"] == 2
        assert sum(each.done() for each in asked) == 1
        own_server.process.terminate()


def lab_processes(server):
    found = psutil.Process(server.process.pid).children(recursive=True)
    return [process for process in found if process.nice() > 0 and process.status() != "zombie"]


@pytest.mark.skipif(sys.platform == "win32", reason="it finds the workers by their niceness")
def test_a_worker_that_is_killed_idle_or_busy_is_replaced_unnoticed(own_server):
    def ask(question):
        return own_server.http.post("/lab/answer", json=question)

    def busiest():
        return next((one for one in lab_processes(own_server) if one.cpu_times().user > 0.2), None)

    assert "10.50" in ask(to_builtins(QUICK)).text
    for idle in lab_processes(own_server):
        idle.kill()
    assert "10.50" in ask(to_builtins(QUICK)).text
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(ask, ENDLESS)
        (first := until(busiest)).kill()
        until(lambda: busiest() not in (None, first))
        assert not asked.done()
        busiest().kill()
        assert asked.result().json()["code"] == "worker_stopped"
    assert "10.50" in ask(to_builtins(QUICK)).text


def test_a_small_question_is_answered_while_large_ones_run(own_server):
    with ThreadPoolExecutor(6) as pool:
        large = [pool.submit(own_server.http.post, "/lab/answer", json=ENDLESS) for _ in range(5)]
        until(lambda: len(lab_processes(own_server)) > 5)
        assert "10.50" in own_server.http.post("/lab/answer", json=to_builtins(QUICK)).text
        assert not any(asked.done() for asked in large)
        workers = lab_processes(own_server)
        own_server.kill()
    until(lambda: not any(one.is_running() and one.status() != "zombie" for one in workers))


def test_work_past_the_time_budget_is_stopped_and_the_lab_goes_on():
    with closing(LabWorkers(seconds=3)) as worker:
        with pytest.raises(TooLarge, match="within 3 seconds"):
            run(worker, Question(**ENDLESS))
        assert b"10.50" in run(worker, QUICK)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory budget")
def test_work_past_the_memory_budget_is_stopped_and_the_lab_goes_on():
    large = Question("dice", {"expressions": [f"1d{sides}" for sides in range(199_000, 199_006)]})
    with closing(LabWorkers(megabytes=150)) as worker:
        with pytest.raises(TooLarge, match="150 MB"):
            run(worker, large)
        assert b"10.50" in run(worker, QUICK)


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ({"study": "dise", "values": {}}, "Did you mean “dice”?"),
        ({"study": "dice", "values": {"expressions": ["1"] * 7}}, "at most 6"),
    ],
)
def test_a_bad_question_is_named(server, question, why):
    refused = server.http.post("/lab/answer", json=question)
    assert (refused.status_code, why in refused.json()["detail"]) == (422, True)


def test_one_bad_set_of_rules_leaves_the_others_and_the_grid_shows_what_changed():
    found = answer(Question("personae-grid", {"dice": 1}, ({}, {"die": 1}, {"ties": "actor"})))
    assert (found.labels, len(found.problems)) == (["usual rules", "ties=actor"], 1)
    (change,) = (each for each in found.pictures if "change" in each.title)
    assert float(change.csv.split(",")[-1]) == pytest.approx(10)


@pytest.mark.parametrize("view", ["exactly", "at_least", "at_most"])
def test_a_chart_never_slopes_through_results_that_cannot_happen(view):
    (picture,) = answer(Question("dice", {"expressions": ["1d2*10"]}, view=view)).pictures
    points = ElementTree.fromstring(picture.svg).find("{*}polyline").get("points").split()
    ys = [point.split(",")[1] for point in points]
    assert (len(ys), ys[1] == ys[2], len(set(ys))) == (4, True, 2)


def test_a_certainty_is_shown_as_one_and_so_is_what_cannot_happen():
    def table(view):
        question = Question("dice", {"expressions": ["1d3", "7d7+1"]}, view=view)
        return {value: cells for value, *cells in answer(question).pictures[0].table}

    assert (table("at_least")["1"], table("at_least")["8"]) == (["100%"] * 2, ["0%", "100%"])
    assert (table("at_most")["50"], table("at_most")["49"]) == (["100%"] * 2, ["100%", ">99.99%"])


def test_two_sets_of_rules_with_one_name_are_both_shown():
    sets = {"rule_sets": ({}, {"ties": "actor"}), "names": ("Mine", "Mine")}
    found = answer(Question("personae-odds", {"actor": "2", "reactor": "2"}, **sets))
    assert found.labels == ["Mine", "Mine (ties=actor)"]


def test_saving_overwrites_other_rules_only_when_told(own_server):
    def save(die, query=""):
        body = {"game": "personae", "name": "Mine", "rules": {"die": die}}
        return own_server.http.post(f"/lab/rules{query}", json=body)

    assert [save(die).status_code for die in (6, 6, 8)] == [200, 200, 409]
    assert save(8, "?overwrite=true").json()[0]["rules"]["die"] == 8


def test_a_ticket_opens_one_question_and_no_other(server):
    question, outside = {"study": "dice", "values": {"expressions": ["3d6"]}}, {"via": "1.1 proxy"}
    ticket = server.http.post("/lab/answer", json=question).json()["ticket"]

    def status(path="/lab/answer", **changes):
        asked = question | {"ticket": ticket} | changes
        return server.http.post(path, json=asked, headers=outside).status_code

    assert status(width=300, view="at_least") == 200
    assert {status(ticket="0" * 32), status(values={}), status("/lab/search", vary="x")} == {401}


def test_a_fight_too_long_to_draw_is_still_certain_to_last_its_first_rounds():
    wall = {
        "name": "Wall",
        "extra_vitality": 7,
        "skills": [{"name": "Tap", "attribute": "cng"}],
        "enhancements": [{"name": "Thick", "effect": "bonus", "amount": 7, "skill": "Defend"}],
    }
    found = answer(Question("personae-duel", {"first": wall, "second": wall}, view="at_least"))
    assert found.pictures[0].table[1][1] in ("100%", ">99.99%")
    assert "outlast the 300 rounds" in found.notes[-1]


def test_abandoned_questions_stop_and_a_short_one_passes_long_ones(own_server):
    def ask(question, seconds):
        with suppress(httpx.ReadTimeout):
            return own_server.http.post("/lab/answer", json=question, timeout=seconds).status_code

    # There is room for six, so the last of these would be refused if the others went on.
    assert [ask(ENDLESS, 0.2) for _ in range(8)] == [None] * 8
    with ThreadPoolExecutor(2) as pool:
        long = [pool.submit(ask, ENDLESS, 20) for _ in range(2)]
        assert ask({"study": "dice", "values": {"expressions": ["3d6"]}}, 20) == 200
        assert not any(each.done() for each in long)
        own_server.process.terminate()
