"""The guide alone leads to a game on the table."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Literal

import pytest
from browsing import LAPTOP, PHONE

import stakes
from stakes import rules as r
from stakes.core.game import tagged
from stakes.core.moves import Move
from stakes.simulation.at_random import AtRandom
from stakes.table.moves import MODULES

ROOT = Path(__file__).parents[2]


def python(line, path, folder):
    environment = os.environ | {"PYTHONPATH": str(path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", *line.split()]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_guide_is_the_example(guide):
    for name, text in guide.items():
        assert (ROOT / "examples" / "pearls" / name).read_text(encoding="utf-8") == text


def test_it_passes_the_suite_once_recorded_and_playtests(guide, installed, tmp_path):
    (tmp_path / "test_pearls.py").write_text(guide["test_pearls.py"])
    assert "is now recorded" in python("pytest -k recorded", installed, tmp_path).stdout
    assert "8 passed" in python("pytest", installed, tmp_path).stdout
    played = python("stakes playtest pearls --vary danger=1,2 --json", installed, tmp_path)
    safe, risky = (each["figures"]["wins"] for each in json.loads(played.stdout)["variants"])
    # With n dice a throw is safe with chance p, and bots then surface half the time.
    exact = sum(p / (2 - p) for p in ((5 / 6) ** n for n in range(1, 6))) / 5
    assert (safe["value"], risky["noise"]) == (pytest.approx(exact, abs=0.04), False)


def test_it_is_played_in_a_browser_and_waits_if_it_is_taken_away(serve, installed, person):
    server, gm, ann = serve(PYTHONPATH=str(installed)), person(LAPTOP), person(PHONE)
    ann.joins(gm.opens(server, "Pearl Divers", "Mara", "We throw real dice"), "Ann")
    ann.tap("Make a character")
    ann.type("Name", "Una")
    ann.type("Grip", 3)
    ann.sees("must total 4", "#sheet")
    ann.type("Eyes", 3)
    ann.type("Grip", 1)
    ann.look("pearls-sheet")
    ann.send()
    gm.menu("Import from a file")
    foes = {"name": "foes.csv", "mimeType": "text/csv", "buffer": b"Name;Eyes;Grip\nEel;1;0\n"}
    gm.page.get_by_label("A file of sheets").set_input_files(foes)
    gm.sees("Eel", "#sheet")
    gm.tap("Show all")
    gm.send()
    ann.sees("Enter Eel")
    ann.tap("Dive")
    ann.type("What do you dive for?", "My grandmother’s ring")
    ann.tap("Raise Dice")
    ann.sees("58% to come through, with 1.8 pearls", "#sheet")
    ann.look("pearls-dive")
    ann.send()
    for faces, then in (("6 4 2", "Go deeper"), ("5 3 3", "Surface")):
        ann.type("Throw 3 dice (d6)", faces)
        ann.tap("These are my dice")
        ann.sees("You hold", "#now")
        ann.look("pearls-choice")
        ann.tap(then)
    gm.sees("Una surfaces with 3 pearls")
    gm.look("pearls")

    for path, words, within in (
        ("", "its data is kept. There is no game called “pearls”", "main"),
        (str(installed), "3 pearls", "#story"),
    ):
        address, _ = gm.page.url, gm.page.goto("about:blank")
        server.environment["PYTHONPATH"] = path
        server.restart()
        gm.page.goto(address)
        gm.sees(words, within)


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (("import partial", "import partail"), "ImportError"),
        (('tag="dive"', 'tag="say"'), "every table has “say”"),
        ((', tag="swam/1"', ""), "Swam needs a tag of its own"),
        (("swam/1", "dived/1"), "Swam needs a tag of its own"),
        (("def preview(", "def foresee("), "Dive has “foresee”, which has a new name"),
        (("(Divers(),)", "(Divers,)"), "must be instances"),
        (("r.Meta(ge=1, le=3), ", ""), "No form can ask for danger"),
        (("    audience = r.EVERYONE\n", ""), "does not name its audience"),
    ],
)
def test_a_game_that_fails_to_load_is_named_and_the_others_go_on(
    guide, serve, tmp_path, spoil, why
):
    (tmp_path / "pearls.py").write_text(guide["pearls.py"].replace(*spoil), encoding="utf-8")
    (found := tmp_path / "pearls-1.dist-info").mkdir()
    (found / "METADATA").write_text("Name: pearls\nVersion: 1\n")
    (found / "entry_points.txt").write_text("[stakes.games]\npearls = pearls:Pearls\n")
    refused = python("stakes playtest pearls", tmp_path, tmp_path)
    assert (refused.returncode, refused.stderr.count("\n"), why in refused.stderr) == (2, 1, True)
    if why == "ImportError":
        server = serve(PYTHONPATH=str(tmp_path))
        assert "“pearls” (pearls:Pearls) failed to load" in server.http.get("/").text
        assert all(server.http.get(each).is_success for each in ("/lab", "/openapi.json"))
        assert server.table("sealed").move("GM", "scene")["scene"] == 2


def test_the_guide_lists_the_tags_that_are_taken():
    page = (ROOT / "docs" / "programmers" / "add-a-game.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", re.search(r"cannot use their tags:(.*?)\.", page, re.S)[1])
    assert listed == sorted(tagged(Move, MODULES))


def test_a_character_keeps_its_id_under_a_new_name(pearls):
    table = stakes.Table(pearls().Pearls(), "GM", "Ann")
    table.move("GM", "pick", name="Teo")
    table.move("Ann", "pick", name="Isa")
    view = table.move("Ann", "edit", name="Isa", sheet={"name": "Uma", "eyes": 3, "grip": 1})
    assert {name: one["id"] for name, one in view["state"]["characters"].items()} == {
        "Teo": 1,
        "Uma": 2,
    }


def test_a_sheet_is_all_that_a_cast_needs(pearls):
    table = stakes.Table(pearls().Pearls(), "GM", "Ann", dice="typed")
    with pytest.raises(stakes.Refusal, match="Una’s Eyes and Grip must total 4"):
        table.move("Ann", "character", sheet={"name": "Una", "eyes": 3, "grip": 3})
    table.move("Ann", "character", sheet={"name": "Una", "eyes": 2, "grip": 2})
    table.move("Ann", "edit", name="Una", sheet={"name": "Uma", "eyes": 1, "grip": 3})
    table.move("GM", "import", sheets=[{"name": "Eel", "grip": 3}], hidden=True)
    table.move("GM", "copy", name="Eel", hidden=True)
    assert list(table.view("GM")["state"]["hidden"]) == ["Eel", "Eel 2"]
    assert "Eel" not in json.dumps([table.view("Ann"), table.log("Ann")])
    odds = table.preview("Ann", "dive", who="Uma", wish="", dice=2)
    assert odds["lines"] == ["69% to come through, with 0.4 pearls on average."]
    table.move("GM", "dive", who="Eel 2", wish="Supper")
    assert list(table.view("Ann")["state"]["characters"]) == ["Uma", "Eel 2"]


def test_a_playtest_in_which_nobody_can_move_says_so_and_headlines_nothing(pearls):
    game = pearls(("        if state.diver or not", "        if state.scene or not")).Pearls()
    tally = AtRandom().tally(game, game.start.rules, range(2))
    figures = {"idle": tally["idle"] / tally["scenes"], "moves": tally["moves"], "stuck": 0}
    (finding,) = AtRandom().findings(figures, game.start.rules)
    assert finding.startswith("Nobody could move in 100% of scenes")


def test_forms_keep_the_order_written_and_explain_a_dictionary():
    class Action(r.Data):
        position: Literal["risky", "controlled", "desperate"]

    class Ratings(r.Data):
        dots: dict[str, int]

    (position,) = r.form(Action)
    assert [each.value for each in position.options] == ["risky", "controlled", "desperate"]
    with pytest.raises(TypeError, match="For a dictionary, use a record"):
        r.form(Ratings)


def test_a_draft_that_would_play_wrongly_is_refused():
    class Roll(Move[r.State], tag="roll"):
        pass

    class Draft(r.Game[r.State]):
        name, start, moves = "draft", r.State(), {"roll": Roll}

    with pytest.raises(TypeError, match="every table has “roll” already"):
        stakes.Table(Draft(), "GM")
