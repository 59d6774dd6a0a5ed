import pytest
from personae_table import STRIKE, Bridge, result
from playing import Play

from stakes import Refusal
from stakes.games.personae.sheets import ready_made

TALK = {"kind": "interaction", "skill": "Argue"}
POWERS = {
    "skills": [STRIKE, {"name": "Channel", "rating": 3, "attribute": "resolve"}],
    "preternae": [
        {"name": "Ember dart", "skill": "channel", "hits": 1},
        {"name": "Honeyed voice", "duration": "independent"},
        {"name": "Ward", "duration": "maintain"},
        {"name": "Curse", "duration": "special"},
    ],
}


@pytest.mark.parametrize(
    ("rules", "actor", "reactor", "success", "totals"),
    [
        ({}, [2, 7, 3], [6, 6], True, [8, 7]),
        ({}, [7, 5, 1], [7, 6], False, [8, 8]),
        ({}, [7, 6, 1], [7, 6], True, [8, 8]),
        ({"ties": "reactor"}, [7, 7, 7], [7, 1], False, [8, 8]),
        ({"ties": "actor"}, [7, 1, 1], [7, 7], True, [8, 8]),
        ({"read": "best_two"}, [9, 2, 1], [6, 6], False, [12, 13]),
        ({"read": "best_two"}, [9, 3, 1], [6, 6], True, [13, 13]),
        ({"die": 20}, [20, 1, 1], [19, 1], True, [21, 20]),
    ],
)
def test_reading_the_dice(rules, actor, reactor, success, totals):
    play = Bridge(**rules)
    play.strike()
    play("GM", "answer")
    assert play.throw(actor, reactor)["last"] == result(success, totals)


@pytest.mark.parametrize(("against", "success"), [("Ogre", False), ([], True)])
def test_when_both_run_out_the_reactor_wins_unless_it_is_only_a_difficulty(against, success):
    play = Bridge()
    play.strike(against=against, skill=None, attribute="stature")
    play("GM", "answer", **({"attribute": "STA"} if against else {"difficulty": 1}))
    assert play.throw([5], [5])["last"] == result(success, [6, 6])


def test_a_tie_can_be_thrown_again_but_not_for_ever():
    play = Bridge(ties="reroll")
    play.strike()
    play("GM", "answer")
    assert play.throw([7, 7, 7], [7, 1])["last"] is None
    assert play.throw([1, 1, 1], [2, 1])["last"]["success"] is False
    play.strike()
    play("GM", "answer")
    assert play.throw(*[[7, 7, 7], [7, 1]] * 50)["challenges"] == []
    assert play.story()[-1] == "The dice cannot part them, so it lapses."


def test_the_chorus_rolls_one_die_fewer_than_the_rating_whatever_dice_are_added():
    play = Bridge({"enhancements": [{"name": "Drilled", "effect": "dice", "amount": 2}]})
    play.strike(against=[], enhancement="Drilled")
    play.refuses("answer with a difficulty", "GM", "answer")
    play("GM", "answer", difficulty=7)
    assert play.throw([9] * 5, [3, 1])["last"] == result(True, [10, 10])


@pytest.mark.parametrize(
    ("declared", "usual"),
    [
        (TALK, "Counter"),
        ({"kind": "power", "skill": "Impose"}, "Steel"),
        ({}, "Defend"),
        ({"skill": None, "preternae": "Ember dart"}, "Steel"),
    ],
)
def test_the_usual_answers(declared, usual):
    play = Bridge(POWERS)
    play.strike(**declared)
    play("GM", "answer")
    assert play.story()[-1] == f"Ogre answers with {usual}."


@pytest.mark.parametrize(
    ("declared", "dice", "total"),
    [
        ({"attribute": "cunning"}, 3, 7),
        ({"modifier": -2}, 3, 4),
        ({"skill": None, "attribute": "prowess"}, 1, 7),
        ({"skill": None, "preternae": "Ember dart"}, 3, 7),
        ({"preternae": "Ember dart"}, 3, 6),
        ({"skill": None, "preternae": "Honeyed voice", "kind": "interaction"}, 1, 7),
    ],
)
def test_what_is_rolled_and_added(declared, dice, total):
    play = Bridge(POWERS)
    play.strike(**declared)
    play("GM", "answer")
    assert play.throw([5] * dice, [1, 1])["last"]["totals"][0] == total


@pytest.mark.parametrize(
    ("declared", "why"),
    [
        ({"skill": "Argue"}, "automatic skill"),
        ({"skill": None}, "Pick a skill"),
        ({"skill": "Strke"}, "Did you mean “Strike”?"),
        ({"preternae": "Ember dart", "kind": "power"}, "using it is an attack"),
        ({"against": "Warden"}, "cannot challenge themselves"),
        ({"actor": "Squire"}, "played by Blue"),
        ({"what": " "}, "“what” cannot be empty"),
    ],
)
def test_declarations_that_are_refused(declared, why):
    attack = {
        "actor": "Warden",
        "against": "Ogre",
        "kind": "attack",
        "what": "x",
        "skill": "Strike",
    }
    Bridge(POWERS).refuses(why, "Red", "challenge", **attack | declared)


def test_one_enhancement_is_chosen_and_superior_ones_apply_by_themselves():
    enhancements = [
        {"name": "Keen", "effect": "bonus", "amount": 2, "skill": "Strike"},
        {"name": "Unused", "effect": "bonus"},
        {"name": "Born to it", "effect": "dice", "exceptional": True},
        {"name": "Orator", "effect": "bonus", "superior": True, "skill": "Argue"},
    ]
    play = Bridge({"enhancements": enhancements})
    play.strike(enhancement="keen")
    play("GM", "answer")
    assert play.throw([5, 1, 1, 1], [1, 1])["last"]["totals"][0] == 8
    with pytest.raises(Refusal, match="Keen works with Strike only"):
        play.strike(**TALK, enhancement="Keen")


def test_rerolls_come_in_order_and_spare_the_highest_die():
    both = [
        {"name": "Steady", "effect": "reroll", "amount": 5, "superior": True},
        {"name": "Feint", "effect": "force_reroll", "superior": True},
    ]
    play = Bridge({"enhancements": both}, {"enhancements": both})
    play.strike()
    play("GM", "answer")
    throws = [
        ("Red", [6, 2, 1]),
        ("GM", [6, 1]),
        ("Red", [9, 8]),
        ("GM", [5]),
        ("Red", [1]),
        ("GM", [9]),
    ]
    for seat, faces in throws:
        assert play.asked() == (seat, len(faces))
        play.throw(faces)
    dice = next(t["line"]["dice"] for t in play.log("Blue")[-1]["lines"] if "dice" in t["line"])
    assert [each["faces"] for each in dice] == [[9, 6, 1], [9, 6]]
    assert play.story()[-2].endswith("a tie at 10, and Ogre runs out of dice.")


def test_up_and_down_the_three_steps():
    play = Bridge()
    assert play.strike(one_off=True)["encounter"] == "none"
    play("Red", "withdraw")
    assert play.strike(**TALK)["encounter"] == "nonviolent"
    assert play.club()["order"] == ["Ogre", "Warden"]
    play.refuses("Only those in the encounter", "Blue", "deescalate")
    assert play("Red", "deescalate")["encounter"] == "nonviolent"
    assert play("Red", "deescalate")["encounter"] == "nonviolent"
    state = play("GM", "deescalate")
    assert (state["encounter"], state["challenges"]) == ("none", [])
    assert [play("GM", "escalate")["encounter"] for _ in range(2)] == ["nonviolent", "violent"]
    assert play.strike(**TALK)["encounter"] == "violent"
    assert play("GM", "scene")["encounter"] == "none"


def test_strict_turns():
    play = Bridge(ogre={"attributes": {"stature": 5}}, turns="strict")
    assert play.hit()["turn"] == "Ogre"
    with pytest.raises(Refusal, match="It is Ogre’s turn"):
        play.strike()
    play("Blue", "challenge", actor="Squire", what="pleads", against="Ogre", **TALK)
    play.refuses("keeps strictly to turns", "Red", "leave", identity="Warden")
    play.refuses("only their player", "Red", "end_turn")
    assert play("GM", "end_turn")["turn"] == "Squire"
    state = play("Blue", "away", away=True)
    assert (state["turn"], state["round"]) == ("Warden", 2)
    assert play("GM", "reorder", order=["ogre"])["order"] == ["Ogre", "Warden", "Squire"]


def test_the_actor_withdraws_until_the_answer_and_the_chorus_until_the_end():
    play = Bridge()
    play.strike()
    with pytest.raises(Refusal, match="has a challenge open"):
        play.strike()
    play("GM", "answer")
    play.refuses("until it is answered", "Red", "withdraw")
    assert play("GM", "withdraw")["challenges"] == []
    assert play.asked() is None


def test_preternae_last_as_long_as_they_should():
    play = Bridge(POWERS)
    play.refuses("takes an attack", "Red", "invoke", identity="Warden", preternae="Ember dart")
    play.hit(kind="interaction", skill=None, preternae="Honeyed voice")
    for name in ("Ward", "Curse"):
        play("Red", "invoke", identity="Warden", preternae=name)
    lasting = [list(*play.of("Warden", "in_effect"))]
    for move in ("end_encounter", "scene"):
        play("GM", move)
        lasting.append(list(*play.of("Warden", "in_effect")))
    assert lasting == [["Honeyed voice", "Ward", "Curse"], ["Ward", "Curse"], ["Curse"]]


def test_a_call_fills_in_the_players_form():
    play = Bridge()
    play("GM", "call", identity="Warden", kind="power", what="Hold the line", against="Ogre")
    form = next(each for each in play.prompts("Red", "challenge") if each.get("waiting"))
    values = {field["name"]: field.get("value") for field in form["fields"]}
    assert (values["kind"], values["what"], values["against"]) == (
        "power",
        "Hold the line",
        ["Ogre"],
    )
    play.strike()
    assert play.view("GM")["waiting"] == ["GM"]


def test_players_see_the_choruss_sheets_only_when_shown():
    play = Bridge(ogre={"notes": "Fears geese"})
    play("GM", "identity", name="Lurker", hidden=True, notes="Under the bridge")
    play("GM", "edit", name="Ogre", sheet={"name": "Troll", "notes": "Fears swans"})
    seen = str([play.view("Red"), play.log("Red")])
    assert not any(secret in seen for secret in ("Fears", "Club", "Lurker"))
    play.club(actor="Lurker", skill=None, attribute="stature")
    assert play.state("Red")["identities"]["Lurker"]["sheet"] is None
    play("GM", "show", name="Troll")
    assert play.state("Red")["identities"]["Troll"]["sheet"]["notes"] == "Fears swans"


def test_a_pool_has_at_most_a_hundred_dice():
    play = Bridge(
        {"skills": [STRIKE | {"rating": 100}], "enhancements": [{"name": "More", "effect": "dice"}]}
    )
    with pytest.raises(Refusal, match="at most 100 dice"):
        play.strike(enhancement="More")


def test_six_can_start_at_once_with_legal_characters():
    play = Play("personae", "GM", *"ABCDEF")
    for seat, sheet in zip("ABCDEF", ready_made.CHARACTERS, strict=True):
        play(seat, "pick", name=sheet.name)
    state = play("GM", "quick_start")
    assert (len(state["identities"]), len(state["hidden"])) == (9, 1)
