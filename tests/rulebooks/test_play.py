"""Rulebooks at the table, with real dice so that each result is known."""

import json
from pathlib import Path

import pytest
from playing import Play

import stakes
from stakes.files.sheet_files import read_sheets
from stakes.rulebook.cast.company import COMPANY
from stakes.rulebook.house_rules import Rules, example

FOLDER = Path(__file__).parents[2] / "rulebooks"


def table(name, pick, **more):
    play = Play("rulebook", "GM", "Red", rulebook=example(name), dice="typed", **more)
    play("Red", "pick", name=pick)
    return play


def of(play, name, part="resources"):
    return play.state()["characters"][name][part]


def test_blades_asks_in_order_and_stress_leads_to_trauma():
    play = table("blades-in-the-dark", "The bruiser", rules={"push_cost": 3})
    play("Red", "adjust", name="The bruiser", now={"Stress": 4})
    play("Red", "attempt", name="Action roll", choices={"action": "Skirmish", "what": "Charges"})
    play.refuses("waiting for that from you", "Red", "answer", choices={"push": True})
    play("GM", "answer", choices={"position": "desperate"})
    odds = play.preview("Red", "answer", choices={"push": True})["lines"]
    assert odds == ["Critical 7% · Success 35% · Partial 45% · Bad outcome 12%"]
    play("Red", "answer", choices={"push": True})
    play.refuses("Throw 3 dice", "Red", "faces", faces=[6, 6])
    play("Red", "faces", faces=[5, 1, 2])
    assert play.story()[-3:] == ["The bruiser: Stress 4 → 7.", "Partial.", "The bruiser: Resist"]
    play("Red", "answer", choices={"attribute": "Insight"})
    play("Red", "faces", faces=[4])
    assert of(play, "The bruiser") == {"Stress": 0, "Trauma": 1}
    play("GM", "undo")
    assert of(play, "The bruiser") == {"Stress": 7, "Trauma": 0}


def test_with_no_dice_blades_takes_the_lower_of_two_and_a_further_move_can_pass():
    play = table("blades-in-the-dark", "The bruiser")
    play("Red", "attempt", name="Action roll", choices={"action": "Sway"})
    for seat in ("GM", "Red"):
        play(seat, "answer")
    play("Red", "faces", faces=[6, 2])
    assert "Bad outcome." in play.story()
    assert play("Red", "cancel")["attempts"] == []


def test_fate_lets_both_sides_spend_after_the_roll_until_both_stand():
    play, foe = table("fate-accelerated", "The sky captain"), "The customs officer"
    play("GM", "quick_start")
    play("Red", "attempt", name="Attack", choices={"against": foe, "approach": "Flashy"})
    play("GM", "answer", choices={"defence": "Careful"})
    play("Red", "faces", faces=[1, 1, 1, 1])
    play("GM", "faces", faces=[2, 2, 2, 2])
    stale = play.prompts("Red", "spend")[0]["given"]
    play("Red", "spend", name="Reroll")
    play("Red", "faces", faces=[3, 2, 2, 2])
    play.refuses("Look again", "Red", "spend", **stale)
    play("Red", "spend")
    play("GM", "spend", name="Invoke back")
    assert play.state()["attempts"][0]["outcome"] == "Tie"
    for _ in range(2):
        play("Red", "spend", name="Invoke")
    assert play.prompts("Red", "spend") == []
    play("GM", "spend")
    assert (of(play, foe), of(play, "The sky captain")["Fate points"]) == (
        {"Fate points": 2, "Stress": 4},
        0,
    )
    play("Red", "adjust", name="The sky captain", now={"fate_points": 1})
    play("GM", "adjust", name=foe, now={"fate_points": 9})
    play("GM", "session", first=False)
    assert (of(play, foe), of(play, "The sky captain")["Fate points"]) == (
        {"Fate points": 9, "Stress": 0},
        3,
    )


def test_breathless_dice_shrink_and_come_back():
    play = table("breathless", "The courier")

    def check(sides, **choices):
        play("Red", "attempt", name="Check", choices=choices)
        assert play.prompts("Red", "faces")[0]["fields"][0]["most"] == sides
        play("Red", "faces", faces=[3])

    for sides, skill in ((6, "Sway"), (4, "Sway"), (4, "Sway"), (10, "Bike lock")):
        check(sides, **{"with": skill})
    check(12, **{"with": "Dash", "stunt": True})
    play.refuses("cannot pay for Stunt", "Red", "attempt", name="Check", choices={"stunt": True})
    play("Red", "attempt", name="Catch your breath")
    now = of(play, "The courier", "ratings")
    assert (now["Sway"], now["Dash"], now["Bike lock"]) == (6, 10, 8)


def test_24xx_pools_dice_of_several_sizes():
    play = table("24xx", "The pilot")
    play("Red", "attempt", name="Avoid a risk", choices={"skill": "Flying", "friend": "d8"})
    play("GM", "answer")
    for face in (2, 5):
        play("Red", "faces", faces=[face])
    assert play.story()[-1] == "Success."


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
    (sheet,) = read_sheets(COMPANY, rows, "a.csv", Rules(example("breathless")), False).sheets
    assert (sheet.ratings["Dash"], sheet.traits) == (10, {"Items": {"Crowbar": 8, "Map": 4}})


def test_a_changed_rulebook_shows_what_it_does_and_leaves_the_story(tmp_path):
    play = table("close-calls", "The docker", rules={"clean_at": 12}, file=tmp_path / "t.json")
    play("GM", "import", sheets=[{"name": "Eel", "ratings": {"Charm": 3}}], hidden=True)
    changed = example("close-calls").replace("Charm", "Nerve").replace("2 + grit", "grit")
    play("Red", "attempt", name="Risk it")
    play.refuses("what is open first", "GM", "rulebook", rulebook=changed)
    play("Red", "cancel")
    play.refuses("Line 1", "GM", "rulebook", rulebook="title = ")
    assert play.preview("GM", "rulebook", rulebook=changed)["lines"] == [
        "The docker: loses Charm 1 and gains Nerve 0.",
        "Eel: loses Charm 3 and gains Nerve 0.",
    ]
    before = play.story("Red")
    play("GM", "rulebook", rulebook=changed)
    assert (play.story("Red")[:-1], "Eel" in str(play.log("Red"))) == (before, False)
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
    tuned = stakes.tune(file, "wins>42%", among="clean_at", sessions=30, **brief)
    assert tuned["rules"] in ({"clean_at": 9}, {"clean_at": 8})
    assert run(f"exploits {file} --sessions 8 --scenes 1 --players 1 --jobs 1")[0] == 0


def test_a_ready_mades_secret_notes_reach_only_whoever_picks_it():
    text = example("close-calls") + '\n[characters.Mole]\nsecret_notes = "A turncoat"\n'
    play = Play("rulebook", "GM", "Red", "Blue", rulebook=text)
    assert "turncoat" not in str(play.log("Red"))
    play("Red", "pick", name="Mole")
    assert ["turncoat" in str(play.view(seat)) for seat in ("Red", "Blue")] == [True, False]
