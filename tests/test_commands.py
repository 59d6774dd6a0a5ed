import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FIGHTERS = "examples/sheets/sentinel.json examples/sheets/duellist.toml"


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("odds -5d10", {"mean": "-55/2"}),
        ("odds 1d2 - 1", {"outcomes": {"0": "1/2", "1": "1/2"}}),
        ("odds 3d6kh1 vs 2d6kh1", {"win": "3667/7776"}),
        ("odds --depth 1 d2!", {"outcomes": {"1": "1/2", "3": "1/4", "4": "1/4"}}),
        ("roll -3d1+10", {"total": 7}),
        ("personae odds 3+2 2+3", {"success": "6033/12500", "exact": True}),
        ("personae odds 1 1", {"success": "9/20"}),
        ("personae odds 1+0 1d10-0 --rule ties=actor", {"success": "11/20"}),
        ("personae odds 1+2 normal", {"success": "11/20"}),
        ("personae odds 1+2 --difficulty 2 --rule die=2", {"success": "3/4"}),
        ("personae odds 3+2 2+3 --actor-dice 1 --actor-shock 1", {"success": "6033/12500"}),
        ("personae grid --dice 1", {"success": [["9/20"]], "point_gain": [["1/10"]]}),
        ("personae duel Pike Pike --rule die=2 --rule ties=reactor", {"endless": "0"}),
    ],
)
def test_json(run, line, wanted):
    status, out, _ = run(f"{line} --json")
    assert (status, {key: json.loads(out)[key] for key in wanted}) == (0, wanted)


def test_a_duel_between_two_files(run):
    fought = json.loads(run(f"personae duel {FIGHTERS} --json")[1])
    assert Fraction(fought["first_wins"]) + Fraction(fought["second_wins"]) == 1
    assert (
        f"{float(Fraction(fought['mean_attacks'])):.1f} attacks"
        in run(f"personae duel {FIGHTERS}")[1]
    )


def test_results_go_to_standard_output_and_notes_to_standard_error(run):
    _, out, err = run("odds 2d6ro<2")
    assert "Read as 2 dice of 6 sides, rerolling less than 2 once." in out
    assert "█" in out
    assert "Roll20" in err
    assert "Roll20" not in out


def test_an_estimate_says_that_it_is_one(run):
    rerolls = "--actor-reroll 20 --reactor-reroll 20 --actor-force-reroll 9"
    _, out, err = run(f"personae odds 90 90 {rerolls}")
    assert "succeeds about" in out
    assert "19 times in 20" in err


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("odds 3d", "At letter 3"),
        ("odds 999999d999999", "at most 1,000 dice"),
        ("roll d6! --depth 500", "depth must be from 0 to 100"),
        ("roll d6 --depth many", "invalid int value"),
        ("odds", "required"),
        ("personae odds 3+2", "Give either a reactor"),
        ("personae odds three 2", "Write a pool like 3+2"),
        ("personae odds 101 2", "from 1 to 100 dice"),
        ("personae odds 3d6+1 2", "set the house rule “die”"),
        ("personae odds 3 nromal", "Did you mean “normal”?"),
        ("personae odds 3 2 --actor-shock 5", "must be at most 4"),
        ("personae grid --rule tie=actor", "Did you mean “ties”?"),
        ("personae duel missing.json Pike", "Cannot read “missing.json”"),
        ("personae duel examples/sheets/foes.csv Pike", "holds 6 sheets"),
        ("personae duel Pyke Pike", "Did you mean “Pike”?"),
        ("sealed check x", "choose from 'rules'"),
        ("persona", "invalid choice"),
    ],
)
def test_bad_input_gets_one_line(run, line, why):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert why in err


def test_odds_imports_no_library():
    """That is what keeps it quick to start."""
    script = "import sys, stakes.cli; stakes.cli.main(['odds', '3d6']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()
    assert "stakes.dice.counting" in loaded
    assert not {"msgspec", "importlib.metadata", "fastapi"} & set(loaded)


MANUAL = [
    line.removeprefix("stakes ")
    for page in [*sorted(ROOT.glob("docs/**/*.md")), ROOT / "README.md"]
    for line in page.read_text(encoding="utf-8").splitlines()
    if line.startswith("stakes ") and not any(it in line for it in (" serve", " builds", " new "))
]


@pytest.mark.parametrize("line", MANUAL)
def test_the_manuals_commands_run(run, line):
    brief = {
        "playtest": "--sessions 5 --jobs 1",
        "exploits": "--sessions 8 --scenes 2 --jobs 1",
        "tune": "--sessions 8 --scenes 2 --jobs 1 --among "
        + {"starflower": "starting_points", "personae": "die"}.get(line.split()[1], "''"),
        "personae balance": "--fights 100",
    }
    briefly = "".join(flags for start, flags in brief.items() if line.startswith(start))
    status, out, _ = run(f"{line.partition('  #')[0]} {briefly}")
    assert (status in ((0, 1) if line.startswith("tune") else (0,)), bool(out)) == (True, True)
