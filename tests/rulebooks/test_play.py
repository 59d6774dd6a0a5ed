"""Rulebooks at the table, with real dice so that each result is known."""

import json
from pathlib import Path

import pytest
from playing import Play

import stakes
from stakes.files.sheet_files import read_sheets
from stakes.rulebook.house_rules import Rules, example
from stakes.rulebook.sheets.cast import CAST

FOLDER = Path(__file__).parents[2] / "rulebooks"


def table(name, pick, **more):
    play = Play("rulebook", "GM", "Red", rulebook=example(name), dice="typed", **more)
    play("Red", "pick", name=pick)
    return play


def of(play, name, part="resources"):
    return play.state()["characters"][name][part]


@pytest.mark.parametrize(
    ("ratings", "why"),
    [
        ({"Grit": 3}, "Grit can start at 2 at most"),
        ({"Grit": 2, "Wits": 2}, "Knacks can take 3 points, and Ash spends 4"),
        ({"Grit": 9}, "from 0 to 3"),
        ({"Gritt": 1}, "Did you mean “Grit”?"),
    ],
)
def test_a_new_character_keeps_to_the_rulebook(ratings, why):
    play = Play("rulebook", "GM", "Red")
    play.refuses(why, "Red", "character", sheet={"name": "Ash", "ratings": ratings})


def test_what_the_gm_has_raised_its_player_keeps_and_secrets_stay_secret():
    play, name = table("close-calls", "The docker"), "The docker"
    play("GM", "edit", name=name, sheet={"name": name, "ratings": {"Grit": 3}})
    sheet = {"name": name, "ratings": {"Grit": 3}, "secret_notes": "Cannot swim"}
    play("Red", "edit", name=name, sheet=sheet)
    play("GM", "import", sheets=[{"name": "The thing"}], hidden=True)
    play.join("Blue")
    seen = json.dumps([play.view("Blue"), play.log("Blue")])
    assert ("Cannot swim" in seen, "The thing" in seen, "Cannot swim" in str(play.view("GM"))) == (
        False,
        False,
        True,
    )


def test_a_spreadsheet_has_the_rulebooks_own_columns():
    rows = b"Name,Dash,Items\nRunner,d10,Crowbar d8; Map\n"
    (sheet,) = read_sheets(CAST, rows, "a.csv", Rules(example("breathless")), False).sheets
    assert (sheet.ratings["Dash"], sheet.traits) == (10, {"Items": {"Crowbar": 8, "Map": 4}})


def test_a_changed_rulebook_shows_what_it_does_and_leaves_the_story(tmp_path):
    play = table("close-calls", "The docker", rules={"clean_at": 12}, file=tmp_path / "t.json")
    play("GM", "import", sheets=[{"name": "Eel", "ratings": {"Charm": 3}}], hidden=True)
    changed = example("close-calls").replace("Charm", "Nerve").replace("2 + grit", "grit")
    play("Red", "attempt", name="Risk it")
    play.refuses("what is open first", "GM", "rulebook", rulebook=changed)
    play("Red", "cancel")
    play.refuses("Line 1", "GM", "rulebook", rulebook="title = ")
    gone = {"rulebook": changed, "became": {"Charm": "gone"}}
    assert play.preview("GM", "rulebook", **gone)["lines"] == [
        "The docker: Harm 0 of 4 → 0 of 2, gains Nerve 0 and loses Charm 1.",
        "Eel: Harm 0 of 2 → 0 of 0, gains Nerve 0 and loses Charm 3.",
    ]
    before = play.story("Red")
    play("GM", "rulebook", **gone)
    assert (play.story("Red")[:-2], "Eel" in str(play.log("Red"))) == (before, False)
    elsewhere = stakes.Table.open(tmp_path / "t.json").view("GM")
    assert elsewhere["rules"] == {"clean_at": 12, "starting_luck": 2}
    assert [*elsewhere["state"]["hidden"]["Eel"]["ratings"]] == ["Grit", "Wits", "Nerve"]
    play("GM", "undo")
    assert of(play, "The docker", "ratings")["Charm"] == 1


def test_a_roll_that_fails_only_at_the_table_lapses_with_its_reason():
    text = 'title="A"\n[resources.Luck]\nstart=1\n[moves.Go]\nroll="1d6 / luck"'
    play = Play("rulebook", "GM", rulebook=text)
    play("GM", "import", sheets=[{"name": "Ash"}])
    play("GM", "adjust", name="Ash", now={"luck": 0})
    assert play("GM", "attempt", name="Go")["attempts"] == []
    assert play.story()[-1] == "The rulebook cannot settle this. This may divide by zero."


def test_bots_roll_as_the_exact_odds_say_and_the_searches_take_a_file(run):
    file, brief = FOLDER / "close-calls.toml", {"jobs": 1, "scenes": 3}
    played = stakes.playtest(file, {"starting_luck": 0}, bots="habits:picks=best", **brief)
    wins = played["variants"][0]["figures"]["wins"]
    exact = json.loads(run(f"rulebook odds {file} --json")[1])["moves"][0]["outcomes"]["Clean"]
    assert (exact, wins["value"]) == ("5/12", pytest.approx(5 / 12, abs=2 * wins["margin"]))
    tuned = stakes.tune(file, "wins>55%", among="clean_at", sessions=30, **brief)
    assert tuned["rules"] in ({"clean_at": 9}, {"clean_at": 8})
    assert run(f"exploits {file} --sessions 8 --scenes 1 --players 1 --jobs 1")[0] == 0


def test_a_ready_mades_secret_notes_reach_only_whoever_picks_it():
    text = example("close-calls") + '\n[characters.Mole]\nsecret_notes = "A turncoat"\n'
    play = Play("rulebook", "GM", "Red", "Blue", rulebook=text)
    assert "turncoat" not in str(play.log("Red"))
    play("Red", "pick", name="Mole")
    assert ["turncoat" in str(play.view(seat)) for seat in ("Red", "Blue")] == [True, False]
