import json
import os
import signal
import subprocess
import sys
from html.parser import HTMLParser
from random import Random

import pytest

from stakes.catalogue import find_game
from stakes.core.forms.house_rules import amend
from stakes.games.personae.odds.duel import duel
from stakes.games.personae.sheets.sheet import Attributes, Sheet, Skill
from stakes.games.starflower.bots.styles import STYLES
from stakes.lab.estimates import estimate
from stakes.simulation.evening import Evening
from stakes.simulation.playtests import Measure


@pytest.fixture
def playtest(run):
    def figures(line):
        status, out, err = run(f"playtest {line} --json")
        assert status == 0, err
        return json.loads(out)

    return figures


def close_to(figure, truth):
    """Twice the margin, so that another seed would pass too."""
    return abs(figure["value"] - truth) <= 2 * figure["margin"] < 0.1


def test_equilibrium_bots_get_the_solvers_figures_through_the_real_engine(playtest, run):
    small = "--scenes 12 --values 1,2,3 --qualities 0,1 --rule starting_points=3"
    solved = json.loads(run(f"starflower solve {small} --json")[1])
    both = "--players 1 --bots equilibrium --gm-bot equilibrium --compels 0"
    (played,) = playtest(f"starflower {small} {both} --jobs 1")["variants"]
    figures = played["figures"]
    assert close_to(figures["keener_wins"], solved["efficiency"])
    assert close_to(figures["challenges"], solved["challenged"])
    assert close_to(figures["forced"], solved["forced"] / solved["challenged"])
    assert close_to(figures["gain_equilibrium"], solved["value"] / 12)


def test_bots_win_a_duel_as_often_as_the_exact_odds_say():
    game = find_game("personae")
    rules = amend(game.start.rules, {"criticals": "off"})
    big, quick = (
        Sheet(
            name, attributes=Attributes(cunning=c, stature=s), skills=(Skill("Hit", 3, "cunning"),)
        )
        for name, c, s in (("Big", 1, 2), ("Quick", 2, 0))
    )
    exact = (duel(big, quick, rules).prospect[0] + duel(quick, big, rules).prospect[1]) / 2
    tally = game.playtest(party=(big,), foes=(quick,)).tally(game, rules, range(400))
    assert tally["wins"] / 400 == pytest.approx(float(exact), abs=0.06)


def test_a_seed_gives_the_same_figures_however_the_work_is_spread(playtest):
    from distributed import LocalCluster

    line = "starflower --sessions 90 --scenes 5 --seed 3 --bots random,fair --vary discount=0,1"
    here = playtest(f"{line} --jobs 1")
    assert (here["scenes"], [each["scenes"] for each in here["variants"]]) == (900, [450, 450])
    assert playtest(f"{line} --jobs 2") == here
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        assert playtest(f"{line} --scheduler {cluster.scheduler_address}") == here
        assert cluster.scheduler.n_tasks >= 45
    assert playtest(f"{line} --seed 4")["variants"][0]["figures"] != here["variants"][0]["figures"]


def test_a_comparison_tells_a_real_change_from_noise_and_from_none(playtest):
    real = playtest("starflower --sessions 80 --vary starting_points=1,20")
    assert real["variants"][1]["figures"]["forced"]["noise"] is False
    assert "goes broke” falls" in real["findings"][1]
    votes = playtest("starflower --sessions 80 --vary compel_vote=everyone,bystanders")
    assert "target disputes” falls" in votes["findings"][1]
    slight = playtest("starflower --sessions 40 --scenes 3 --vary gm_share=50,51")
    assert "can be told from noise" in slight["findings"][1]
    idle = playtest("starflower --sessions 40 --vary quality_uses=unlimited,once_per_scene")
    assert "exactly the same" in idle["findings"][1]


def test_margins_hold_the_truth_about_nineteen_times_in_twenty():
    random, measure = Random(1), Measure("heads", "flips", "Heads")

    def batch():
        flips = random.randint(5, 40)
        return {"flips": flips, "heads": sum(random.random() < 0.3 for _ in range(flips))}

    found = [estimate(measure, [batch() for _ in range(12)]) for _ in range(1000)]
    assert 925 <= sum(abs(each.value - 0.3) <= each.margin for each in found) <= 970


def test_every_game_of_points_plays_the_same_scenes(playtest):
    variants = playtest("sealed --sessions 80 --bots fair --all-games")["variants"]
    wins = {each["label"]: each["figures"]["keener_wins"] for each in variants}
    assert list(wins) == [
        *(f"Sealed, payout={each}" for each in ("losers", "table", "bank")),
        *("Starflower", "A coin"),
    ]
    assert close_to(wins["A coin"], 0.5)
    games = [find_game(name) for name in ("sealed", "starflower")]
    one, other = (g.playtest().tally(g, g.start.rules, range(30)) for g in games)
    assert [one[key] - other[key] for key in ("unequal", "scenes_GM", "scenes_bully")] == [0, 0, 0]


@pytest.mark.parametrize("seed", range(12))
def test_every_style_plays_legally_under_any_house_rules(seed):
    random, game = Random(seed), find_game("starflower")
    drawn = {
        name: random.randint(0, 3)
        for name in (
            "min_strength",
            "min_payment",
            "discount",
            "quality_cap",
            "npc_qualities",
            "gm_points",
        )
    }
    votes = random.choice(["everyone", "bystanders", "majority"])
    changes = {
        "insist": seed % 2 == 0,
        "compel_vote": votes,
        "refresh": ("never", "session")[seed % 3 == 0],
    }
    rules = amend(game.start.rules, drawn | changes | {"starting_points": 4})
    options = game.playtest(players=6, scenes=6, bots=",".join(STYLES), compels=60, campaign=2)
    tally = options.tally(game, rules, range(24))
    assert tally["challenges"] > 20
    assert sum(tally[f"points_{style}"] for style in (*STYLES, "GM")) == 0


def test_a_sealed_bot_cannot_see_the_bids_before_its_own(monkeypatch):
    seen, known_to = [], Evening.known_to

    def watched(evening, seat):
        seen.append((known_to(evening, seat).conflict.bids, evening.knowledge.truth.conflict.bids))
        return known_to(evening, seat)

    monkeypatch.setattr(Evening, "known_to", watched)
    game = find_game("sealed")
    game.playtest(scenes=2).tally(game, game.start.rules, range(1))
    assert [(len(own), len(truth)) for own, truth in seen] == [(0, n) for n in range(5)] * 2


def test_the_report_file_stands_alone_and_keeps_names_as_text(run, tmp_path):
    sheets, page = tmp_path / "party.json", tmp_path / "report.html"
    sheets.write_text(json.dumps([{"name": "<script>A"}, {"name": "B"}]))
    assert (
        run(f"playtest personae --sessions 4 --party {sheets} Pike --foes Tam --report {page}")[0]
        == 0
    )
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.feed(text := page.read_text(encoding="utf-8"))
    assert {"svg", "table"} <= set(tags)
    assert not {"script", "src", "href"} & set(tags)
    assert all(each in text for each in ("&lt;script&gt;A", "Seed 1", "Between the ribs"))


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
def test_ctrl_c_reports_what_was_played():
    command = [
        "-m",
        "stakes",
        "playtest",
        "starflower",
        "--sessions",
        "5000000",
        "--jobs",
        "2",
        "--json",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *command], start_new_session=True, **pipes) as playing:
        assert "of 5,000,000 sessions" in playing.stderr.readline()
        os.killpg(playing.pid, signal.SIGINT)
        out, err = playing.communicate(timeout=60)
    assert (playing.returncode, json.loads(out)["stopped"]) == (130, True)
    assert err.startswith("Stopped early")
    assert "Traceback" not in err


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("", "required: GAME"),
        ("--seed 1 sealed", "Name the game first"),
        ("starflour", "Did you mean “starflower”?"),
        ("starflower --bots fair,miser", "Choose from fair, hoarder, bully, farmer, random, eq"),
        ("sealed --gm-bot equilibrium", "no “equilibrium” bot"),
        ("starflower --vary points=1,2", "The house rules are starting_points"),
        ("sealed --vary payout=bank,losres", "must be bank, losers or table"),
        ("sealed --vary payout=bank", "two or more"),
        ("sealed --vary seed=1,2", "cannot be varied"),
        ("sealed --vary players=1,2,3,4 --vary scenes=1,2,3,4", "at most 12"),
        ("sealed --sessions 0", "1 or more"),
        ("sealed --campaign 3", "multiple of"),
        ("sealed --values 1,x", "whole numbers"),
        ("sealed --report nowhere/r.html", "folder does not exist"),
        ("starflower --bots equilibrium --rule starting_points=100", "solver’s limit"),
        ("personae --all-games", "not played for points"),
        ("personae --party Pyke", "Did you mean “Pike”?"),
        ("personae --without Driled", "Did you mean “Drilled”?"),
    ],
)
def test_bad_input_is_named_before_any_work(run, line, why):
    status, out, err = run(f"playtest {line}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert why in err


def test_a_measure_of_a_misspelt_count_is_pointed_out(playtest, monkeypatch):
    misspelt = [Measure("conflcts", "scenes", "Conflicts a scene")]
    kind = find_game("sealed").playtest
    monkeypatch.setattr(kind, "measures", lambda *_: misspelt)
    monkeypatch.setattr(kind, "findings", lambda *_: ())
    assert "Does a measure mean “conflicts”?" in playtest("sealed --sessions 2")["notes"][0]
