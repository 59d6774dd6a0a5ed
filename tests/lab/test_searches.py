"""Each search finds a flaw that is planted in a small game, and none where there is none."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import pytest

import stakes
from stakes import catalogue
from stakes.rules import Game, HouseRules, Measure, Meta, Playtest, State, about
from stakes.rules.lab import Sessions, Strategy

Small = Annotated[int, Meta(ge=0, le=9), about("A number")]


class Rules(HouseRules):
    loophole: Annotated[bool, about("Loophole")] = True
    fee: Small = 2
    prize: Small = 2
    colour: Small = 5


class Stall(State):
    rules: Rules = Rules()


class Haggle(Strategy, tag="haggle"):
    offer: Small = 2
    wink: bool = False

    def told(self):
        yield f"Offer {self.offer}." + " Wink." * self.wink


class Markets(Playtest[Stall], kw_only=True):
    """The usual offer of 2 is the best, but for a loophole at 7 and more."""

    sessions: Sessions = 200

    def strategies(self, rules):
        return (Haggle,)

    def play(self, evening, session):
        rules, luck = evening.public.rules, evening.scene_random
        for seat in evening.players * self.scenes:
            offer = evening.tried.get(seat.id, Haggle()).offer
            chance = 0.8 if rules.loophole and offer >= 7 else 0.5 - abs(offer - 2) / 50
            evening.gains[seat.id] += luck.random() < chance
            evening.parts[seat.id] += 1
            evening.tally["visits"] += 1
            evening.tally["ruined"] += luck.random() < rules.fee / 10
            evening.tally["rich"] += luck.random() < rules.prize / 10

    def measures(self, game, rules):
        return [Measure(key, "visits", key.title(), headline=True) for key in ("ruined", "rich")]


class Market(Game[Stall]):
    name = title = blurb = "market"
    start, playtest = Stall(), Markets


@pytest.fixture
def market(monkeypatch):
    load, names = catalogue._load, catalogue.game_names()
    monkeypatch.setattr(catalogue, "game_names", lambda: [*names, "market"])
    monkeypatch.setattr(catalogue, "_load", lambda it: Market() if it == "market" else load(it))
    return {"jobs": 1, "scenes": 5}


def test_a_planted_exploit_is_found_told_and_mended(market):
    (found,) = stakes.exploits("market", **market)["exploits"]
    assert found["description"] in ("Offer 7.", "Offer 8.", "Offer 9.")
    assert (found["seats"], found["edge"]) == (1, pytest.approx(0.3, abs=2 * found["margin"]))
    best = found["mends"][0]
    assert (best["rules"], best["shrinks"]) == ({"loophole": False}, True)
    assert best["edge"] < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_a_sound_game_has_no_exploit(market, seed):
    assert stakes.exploits("market", {"loophole": False}, seed=seed, **market)["exploits"] == []


@pytest.mark.parametrize(
    ("wants", "rules"),
    [
        (["ruined<25%"], {}),
        (["ruined<0.15"], {"fee": 1}),
        (["45% < rich < 55%"], {"prize": 5}),
        (["rich>=0.35", "0.15>ruined"], {"fee": 1, "prize": 4}),
    ],
)
def test_tuning_makes_the_fewest_and_smallest_changes(market, wants, rules):
    assert stakes.tune("market", *wants, **market)["rules"] == rules


def test_an_aim_out_of_reach_gets_the_nearest(market):
    for bold, prize in ((False, 5), (True, 9)):
        tuned = stakes.tune("market", "rich>95%", bold=bold, **market)
        assert (tuned["rules"], tuned["nearest"]["rules"]["prize"]) == (None, prize)
        assert tuned["figures"]["rich"]["value"] == pytest.approx(prize / 10, abs=0.02)
        assert tuned["findings"][0].startswith("Nothing will do")


def test_a_change_that_is_within_the_noise_is_not_offered(market):
    tuned = stakes.tune("market", "rich>50%", among=["colour"], **market)
    assert tuned["nearest"]["rules"] == {}


def test_tuning_starflower_from_the_command_line(run):
    line = "tune starflower --bots fair --sessions 100 --jobs 1 --among starting_points,purse_cap"
    status, out, _ = run(f"{line} --want forced<0.03 --json")
    (rule, value), *others = json.loads(out)["rules"].items()
    assert (status, rule, others, 10 <= value <= 13) == (0, "starting_points", [], True)
    assert run("tune sealed --sessions 16 --scenes 3 --jobs 1 --want paid>50")[0] == 1


def test_the_strong_bot_beats_fair_ones_and_an_exploits_word_is_a_bot():
    for style, least, most in ("strong", 2.03, 2.2), ("sharp:price=20", 0, 1.9):
        mix = f"{style},fair,fair,fair"
        played = stakes.playtest("starflower", bots=mix, compels=0, sessions=600, jobs=1)
        assert least < played["variants"][0]["figures"][f"gain_{style}"]["value"] < most


def test_truer_scenes_show_what_one_challenger_cannot():
    def figures(key, vary, **options):
        options = {"bots": "fair", "sessions": 150, "jobs": 1} | options
        played = stakes.playtest("starflower", vary=vary, **options)["variants"]
        return [each["figures"][key]["value"] for each in played]

    one, three = figures("toll", {"rivals": [1, 3]})
    assert three > 1.3 * one
    mix = {"bots": "disputer,fair,fair,fair", "compels": 100, "compels_count": True}
    free, judged = figures("gain_disputer", {"compel_vote": ["everyone", "bystanders"]}, **mix)
    assert free > judged + 0.1
    worthless, kept = figures("gain_farmer", {"leftover": [0, 100]}, bots="farmer,fair")
    assert kept > worthless + 0.3


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("tune starflower --want forcd<0.1", "Did you mean “forced”? The figures are keener_wins"),
        ("tune starflower --want forced", "is no aim. Write FIGURE<0.5"),
        ("tune starflower --want forced<3", "Write 3% or 0.03"),
        ("tune starflower --want forced<.1 --want forced>.2", "No value of “forced”"),
        ("tune starflower", "Give an aim"),
        ("tune sealed --want paid<1 --among points", "is no house rule"),
        ("exploits personae", "declares no strategies"),
        ("exploits starflower --bots sharp:prise=2", "Did you mean “price”?"),
        ("exploits starflower --vary discount=-1", "0 or more"),
        ("playtest starflower --rules Mendd", "Did you mean “Mended”?"),
        ("playtest personae --foes '0 Pike'", "asks for none"),
        ("tune starflower --want forced>100%", "No value of “forced”"),
        ("personae balance --foes 'The iron gate'", "foes who can fight"),
        ("personae balance --win always", "such as 70% or 0.7"),
        ("playtest personae --foes '21 Pike'", "at most 20"),
    ],
)
def test_bad_input_is_named_before_any_work(run, line, why):
    status, out, err = run(line)
    assert (status, out, err.count("\n"), why in err) == (2, "", 1, True)


@pytest.mark.parametrize("game", ["starflower", "personae"])
def test_house_rules_and_named_sets_are_listed_and_open_a_table(run, game):
    listed = json.loads(run(f"{game} rules --json")[1])
    text = run(f"{game} rules")[1]
    assert all(f"{each['name']}=" in text and each["hint"] for each in listed["rules"])
    (name, changes), *_ = listed["rule_sets"].items()
    chosen = json.loads(run(f"{game} rules --rules '{name}' --json")[1])["rules"]
    assert changes.items() <= {each["name"]: each.get("value") for each in chosen}.items()


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
def test_a_killed_worker_leaves_the_figures_so_far():
    command = shlex.split("-m stakes playtest starflower --sessions 5000000 --jobs 2 --json")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *command], **pipes) as playing:
        playing.stderr.readline()
        children = Path(f"/proc/{playing.pid}/task/{playing.pid}/children").read_text().split()
        os.kill(int(children[-1]), signal.SIGKILL)
        out, err = playing.communicate(timeout=60)
    assert (playing.returncode, json.loads(out)["stopped"]) == (2, True)
    assert ("A worker stopped" in err, "Traceback" in err) == (True, False)
