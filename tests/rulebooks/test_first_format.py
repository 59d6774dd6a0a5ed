"""Rulebooks of the first release of the language keep their meaning, and their tables open."""

import json
from copy import copy
from pathlib import Path

import msgspec
import pytest
from playing import Play

from stakes.catalogue import find_game
from stakes.core.data import replace
from stakes.core.forms.filling import usual
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.checking import problems_of
from stakes.table import questions
from stakes.table.upgrading import entry_decoder
from stakes.testing.random_play import RandomPlay
from stakes.testing.recording import RecordedMove

FOLDER = Path(__file__).parent / "first_format"


def table(name, pick, **more):
    text = (FOLDER / f"{name}.toml").read_text("utf-8")
    play = Play("rulebook", "GM", "Red", rulebook=text, dice="typed", **more)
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


NAMES = sorted(file.stem for file in FOLDER.glob("*.toml"))


def as_then(name):
    game = copy(find_game("rulebook"))
    rules = Rules((FOLDER / f"{name}.toml").read_text("utf-8"), language=1)
    game.start = replace(game.start, rules=rules)
    return game


def test_what_was_stored_reads_the_same_and_every_open_move_can_be_finished():
    assert sum(map(replayed, NAMES)) > 20


def replayed(name):
    """Open the table as it stood after each entry. Return how often a move was then open."""
    game, finished = as_then(name), 0
    stored = msgspec.json.Decoder(RecordedMove).decode_lines(
        (FOLDER / f"{name}.jsonl").read_bytes()
    )
    entries = [entry_decoder(game)(line.stored) for line in stored]
    for length, line in enumerate(stored, 1):
        table = RandomPlay(game, 0).table
        for entry in entries[:length]:
            table.log.append(entry)
        own = (event for event in entry.events if type(event).__module__.endswith("first_format"))
        for told in filter(None, (event.tell(table.seats) for event in own)):
            assert any(words.startswith(told.text) for words in line.story)
        if table.log.knowledge.truth.attempts and not table.log.knowledge.truth.paused:
            finish(table)
            finished += 1
    return finished


def finish(table):
    for _ in range(30):
        for question in questions.open_questions(table.game, table.log.knowledge)[:1]:
            table.log.append(entry := table.move(question.seat.id, usual(question.usual)))
            assert "cannot settle" not in str(entry)
    assert not table.log.knowledge.truth.attempts


@pytest.mark.parametrize("name", NAMES)
def test_the_exact_odds_are_as_they_were(name, run):
    then = json.loads((FOLDER / "odds.json").read_bytes())[name]
    moves = json.loads(run(f"rulebook odds {FOLDER / name}.toml --json")[1])["moves"]
    assert {move["name"]: move["outcomes"] for move in moves} == then


def test_a_stored_rulebook_is_not_held_to_later_rules():
    text = """title = "Old"
ratings.Fallen = { names = ["Wit"], dice = true }
resources.Luck = { start = 9 }
[moves.Go]
ask.Skill = { from = "Fallen" }
ask.Bet = { max = 3, cost = "luck -= bet" }
ask.Sure = { min = 1 }
roll = "Hit: skill + 1d20 >= 15; Odd: skill = 1 or 3; Miss: otherwise"
changes = "luck += skill; skill += 2"
text = "{luck + 1} and {1d6}"
"""
    assert Rules(text, language=1).book.moves["Go"].text.pieces == ("{luck + 1} and {1d6}",)
    assert problems_of(text)
