"""Rulings that the rules page states, each held at the table."""

import pytest
from personae_table import STATS, STRIKE, Bridge
from playing import Play

from stakes.catalogue import find_game, rules_text

HEX = {"name": "Hex", "skill": "Impose"}


def test_hits_from_a_one_off_attack_go_with_the_scene():
    play = Bridge()
    play.hit(one_off=True)
    assert play.of("Ogre", "hits") == (1,)
    assert play("GM", "scene")["identities"]["Ogre"]["hits"] == 0


def test_recovery_at_shock_2_waits_for_a_scene_with_no_fight():
    play = Bridge()
    play("GM", "correct", identity="Squire", hits=3, shock=2)
    play.hit()
    play("GM", "end_encounter")
    play.refuses("before the next scene", "Blue", "recover", identity="Squire")
    play("GM", "scene")
    assert play("Blue", "recover", identity="Squire")["challenges"]


@pytest.mark.parametrize("offered_first", [True, False])
def test_a_helper_is_told_once_as_they_count_once(offered_first):
    play = Bridge()
    offer, give = {"identity": "Warden"}, {"challenge": 1}
    if offered_first:
        play("Blue", "assist", helper="Squire", **offer)
    play.strike()
    if not offered_first:
        play("Blue", "assist", helper="Squire", **give)
    play.refuses("Squire", "Blue", "assist", helper="Squire", **give if offered_first else offer)
    play("GM", "answer")
    assert play.asked() == ("Red", 4)


def test_offered_help_waits_through_an_answer_for_the_next_challenge():
    play = Bridge()
    play("Blue", "assist", helper="Squire", identity="Warden")
    play.club()
    play("Red", "answer")
    play.throw([1] * 4)
    assert play.asked() == ("Red", 2)
    play.throw([9, 9])
    play.strike()
    play("GM", "answer")
    assert (play.asked(), play.of("Warden", "helpers")) == (("Red", 4), ([],))


@pytest.mark.parametrize(
    "trait",
    [
        {"preternae": [HEX | {"hits": 1}]},
        {"enhancements": [{"name": "Hex", "effect": "hits", "skill": "defend"}]},
    ],
)
def test_the_builder_sells_no_hits_that_could_never_land(trait):
    play, sheet = Play("personae", "GM", "Red"), {"name": "Ash", "attributes": STATS} | trait
    faults = play.preview("Red", "identity", **sheet)["faults"]
    assert "cannot attack" in faults[next(iter(trait))][0]
    play.refuses("Hex cannot have hits", "Red", "identity", **sheet)


def test_nor_does_develop():
    play = Bridge({"preternae": [HEX, {"name": "Dart", "skill": "Strike"}]})
    play("GM", "award", identity="Warden")
    (hits,) = (p for p in play.prompts("Red", "advance") if p["given"].get("upgrade") == "hits")
    assert [each["value"] for each in hits["fields"][0]["options"]] == ["Dart"]
    for bought in (
        {"upgrade": "hits", "trait": "Hex"},
        {"preternae": HEX | {"name": "B", "hits": 1}},
    ):
        play.refuses("cannot attack", "Red", "advance", identity="Warden", **bought)


def test_the_form_says_when_preternae_are_rolled_with_another_skill():
    play = Bridge({"skills": [STRIKE], "preternae": [HEX]})
    move = {"actor": "Warden", "kind": "power", "what": "curses", "preternae": "Hex"}
    own, other = (play.preview("Red", "challenge", **move, skill=s) for s in ("Impose", "Strike"))
    assert other["lines"][1] == "You have changed Hex’s own roll, Impose, to Strike."
    assert "changed" not in str(own)


def test_the_page_gives_the_rules_for_tie_breaks_and_other_skills():
    page = " ".join(rules_text(find_game("personae")).split())
    assert "compare the next dice, with the same additions" in page
    assert "Preternae may be rolled with another skill" in page
