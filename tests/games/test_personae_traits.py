"""What each trait does at the table: limits, rerolls, follow-ups, actions, armour and healing."""

import pytest
from personae_table import STATS, Bridge
from playing import Play

from stakes import Refusal

BIG = {"attributes": {"stature": 1}, "extra_vitality": 7}
SWING = {"actor": "Warden", "against": "Ogre", "kind": "attack", "skill": "Strike", "what": "x"}


def having(effect, **more):
    return {"enhancements": [{"name": "Trait", "effect": effect, **more}]}


def roll(play, *throws, **declared):
    play.strike(**declared)
    play("GM", "answer")
    return play.throw(*throws)["last"]


def test_a_trait_is_shown_in_its_players_words_and_they_can_be_changed_in_a_fight():
    play = Bridge(having("bonus", text="Mother taught me."), creation="checked")
    play.hit(enhancement="Trait")
    assert "Mother taught me." in str(play.log("Blue"))
    (sheet,) = play.of("Warden", "sheet")
    sheet["enhancements"][0]["text"], sheet["gear"] = "I taught myself.", ["Rope"]
    play("Red", "edit", name="Warden", sheet=sheet)
    assert all(words in play.card("Blue", "Warden") for words in ("I taught myself.", "Rope"))
    sheet["enhancements"][0]["amount"] = 2
    play.refuses("only the chorus", "Red", "edit", name="Warden", sheet=sheet)


@pytest.mark.parametrize(
    ("limit", "renewed_by"),
    [("encounter", "end_encounter"), ("scene", "scene"), ("session", "session")],
)
def test_a_limit_is_counted_until_its_time_is_over(limit, renewed_by):
    play = Bridge(having("bonus", limit=limit), BIG)
    play.strike(enhancement="Trait")
    play("Red", "withdraw")
    play.hit(enhancement="Trait")
    for move in ("end_encounter", "scene", "session"):
        with pytest.raises(Refusal, match="Trait"):
            play.strike(enhancement="Trait")
        play("GM", move)
        if move == renewed_by:
            break
    assert play.hit(enhancement="Trait")["last"]["totals"][0] == 11


def test_a_limited_enhancement_is_never_applied_unasked_and_the_story_is_not_counted():
    play = Bridge(having("bonus", limit="story", superior=True), BIG)
    asked = [{}, {"enhancement": "Trait"}, {"enhancement": "Trait"}]
    assert [play.hit(**each)["last"]["totals"][0] for each in asked] == [10, 11, 11]


def test_preternae_reach_as_many_as_their_targets():
    bolts = [{"name": "One", "hits": 1, "targets": 1}, {"name": "Any", "hits": 1}]
    play = Bridge({"preternae": bolts})
    with pytest.raises(Refusal, match="1 target"):
        play.strike(preternae="One", against=["Ogre", "Squire"])
    assert play.strike(preternae="Any", against=["Ogre", "Squire"])["challenges"]


@pytest.mark.parametrize(
    ("effect", "upgrades", "new", "totals"),
    [
        ("reroll", {}, [1], [9, 8]),
        ("reroll", {"amount": 3}, [1, 1], [9, 8]),
        ("reroll", {"amount": 3, "any_die": True}, [2, 1, 1], [3, 8]),
        ("reroll", {"amount": 3, "any_die": True, "keep_better": True}, [2, 1, 1], [9, 8]),
        ("force_reroll", {}, [10], [9, 11]),
        ("force_reroll", {"keep_better": True}, [10], [9, 8]),
        ("force_reroll", {"any_die": True}, [1], [9, 4]),
    ],
)
def test_better_rerolls(effect, upgrades, new, totals):
    play = Bridge(having(effect, superior=True, **upgrades))
    assert roll(play, [8, 5, 2], [7, 3], new)["totals"] == totals


@pytest.mark.parametrize(
    ("amount", "mine", "theirs", "hits"),
    [
        (1, [9, 7, 6], [5, 4], 2),
        (2, [9, 7, 6], [5, 4], 3),  # a reactor with no die loses
        (5, [9, 7, 6], [5, 4], 3),  # an actor with no die stops
        (2, [9, 4, 4], [5, 4], 1),  # a tie is not won outright
        (2, [9, 7, 6], [9, 4], 2),  # the second dice decided, so the third follow up
        (2, [4, 4, 4], [5, 1], 0),
    ],
)
def test_follow_ups(amount, mine, theirs, hits):
    play = Bridge(having("follow_up", amount=amount, superior=True), BIG)
    roll(play, mine, theirs)
    assert play.of("Ogre", "hits") == (hits,)


def test_each_follow_up_is_an_attack_of_its_own_but_no_challenge_issued():
    play = Bridge(having("follow_up", amount=2, superior=True))
    roll(play, [9, 9, 9], [1, 1])
    assert (play.of("Ogre"), play.of("Warden", "development")) == ((3, 2, "active"), (0,))


@pytest.mark.parametrize(
    ("amount", "mine", "total", "banked"),
    [(1, [10, 10, 2], 11, 0), (2, [10, 9, 4], 5, 0), (9, [10, 9, 4], 5, 0), (1, [10] * 3, 11, 1)],
)
def test_armour_ignores_the_highest_dice_but_never_the_last(amount, mine, total, banked):
    play = Bridge(ogre=having("armour", amount=amount, superior=True))
    assert roll(play, mine, [1, 1])["totals"][0] == total
    assert play.of("Warden", "criticals") == (banked,)


def test_armour_is_no_answer_to_an_argument():
    play = Bridge(ogre=having("armour", superior=True))
    assert roll(play, [9, 1], [1, 1], kind="interaction", skill="Argue")["totals"][0] == 11


def test_more_actions_keep_the_turn():
    play = Bridge(having("actions", superior=True), BIG)
    assert [play.hit()["turn"] for _ in range(2)] == ["Warden", "Ogre"]


def test_healing_and_stabilising_take_the_turn():
    play = Bridge(having("heal"))
    play("GM", "correct", identity="Squire", hits=5, shock=4)
    for deed, more in (("stabilise", {}), ("heal", {"with": "Trait"})):
        play("GM", "fight", order=["Warden", "Ogre"])
        assert play.state()["turn"] == "Warden"
        assert play("Red", deed, helper="Warden", identity="Squire", **more)["turn"] == "Ogre"
        play("GM", "end_encounter")


def test_acting_ends_what_is_maintained_and_ending_the_turn_keeps_it_up():
    play = Bridge({"preternae": [{"name": "Ward", "duration": "maintain"}]}, BIG)
    play("Red", "invoke", identity="Warden", preternae="Ward")
    play("GM", "fight", order=["Warden", "Ogre"])
    for seat in ("Red", "GM"):
        play(seat, "end_turn")
    assert list(*play.of("Warden", "in_effect")) == ["Ward"]
    assert "Ward" in str(play.preview("Red", "challenge", **SWING)["lines"])
    play.hit()
    assert list(*play.of("Warden", "in_effect")) == []


@pytest.mark.parametrize(
    "trait", [having("heal", amount=2), {"preternae": [{"name": "Trait", "heals": 2}]}]
)
@pytest.mark.parametrize(
    ("before", "after"), [((3, 0), (1, 0)), ((1, 0), (0, 0)), ((9, 1), (8, 0)), ((11, 3), (10, 2))]
)
def test_healing_once_a_scene(trait, before, after):
    play, heal = Bridge(trait, BIG), {"helper": "Warden", "identity": "Ogre", "with": "Trait"}
    play.refuses("unhurt", "Red", "heal", **heal)
    play("GM", "correct", identity="Ogre", hits=before[0], shock=before[1])
    play("Red", "heal", **heal)
    assert play.of("Ogre", "hits", "shock") == after
    play("GM", "correct", identity="Ogre", hits=10, shock=2)
    play.refuses("in this scene already", "Red", "heal", **heal)
    play("GM", "scene")
    play("Red", "heal", **heal)
    play("GM", "correct", identity="Ogre", negated=True)
    play.refuses("past healing", "Red", "heal", **heal)


def test_an_obstacle_takes_hits_from_any_challenge_keeps_them_and_has_no_turn():
    play = Bridge(ogre={"obstacle": True, "skills": []})
    state = play.hit(kind="interaction", skill="Explore")
    assert (state["encounter"], state["turn"]) == ("nonviolent", "Warden")
    play("GM", "scene")
    assert play.of("Ogre", "hits") == (1,)
    assert ["Deduce" in play.card("GM", each) for each in ("Warden", "Ogre")] == [True, False]


def test_an_obstacle_is_overcome_without_dying_and_earns_no_point():
    play = Bridge(having("follow_up", superior=True), {"obstacle": True, "skills": []})
    for _ in range(2):
        play.hit(kind="interaction", skill="Explore")
    assert (play.of("Ogre"), play.of("Warden", "development")) == ((4, 3, "negated"), (0,))
    assert "Ogre is overcome." in play.story()


def test_healing_preternae_reach_their_targets_and_are_used_only_to_heal():
    play = Bridge({"preternae": [{"name": "Mend", "heals": 1, "targets": 2}]})
    everyone, heal = ["Ogre", "Squire", "Warden"], {"helper": "Warden", "with": "Mend"}
    for name in everyone:
        play("GM", "correct", identity=name, hits=1)
    play.refuses("Use Heal", "Red", "invoke", identity="Warden", preternae="Mend")
    play.refuses("Use Heal", "Red", "challenge", **SWING, preternae="Mend")
    play.refuses("reaches 2 patients", "Red", "heal", identity=everyone, **heal)
    play("Red", "heal", identity=everyone[:2], **heal)
    assert [play.of(name, "hits") for name in everyone] == [(0,), (0,), (1,)]


def test_what_was_used_outside_an_encounter_is_back_in_the_next_and_renaming_restores_nothing():
    play = Bridge(having("bonus", limit="encounter"), BIG)
    play.hit(enhancement="Trait", one_off=True)
    (sheet,) = play.of("Warden", "sheet")
    sheet["enhancements"][0]["name"] = "Other"
    play.refuses("Trait is used up", "Red", "edit", name="Warden", sheet=sheet)
    play("GM", "escalate")
    assert play.hit(enhancement="Trait")["last"]["totals"][0] == 11


def test_a_failure_to_salvage_follows_a_new_name_and_lapses_with_a_retirement():
    play = Bridge(criticals="v4")
    play("GM", "correct", identity="Warden", criticals=2)
    roll(play, [1, 1, 1], [9, 9])
    play("GM", "edit", name="Ogre", sheet=play.of("Ogre", "sheet")[0] | {"name": "Troll"})
    play("Red", "salvage", identity="Warden")
    assert play.of("Troll", "hits") == (1,)
    roll(play, [1, 1, 1], [9, 9], against="Troll")
    play("GM", "retire", name="Troll")
    play.refuses("no failure", "Red", "salvage", identity="Warden")


def test_conditions_change_every_total_until_they_end():
    play = Bridge(ogre=BIG)
    play.refuses("Only the chorus", "Red", "condition", identity="Ogre", name="Prone")
    for name, until in (("Prone", "encounter"), ("Dazed", "scene"), ("Cursed", "lifted")):
        play("GM", "condition", identity="Warden", name=name, modifier=-1, until=until)
    totals = [play.hit()["last"]["totals"][0]]
    for move, more in (
        ("end_encounter", {}),
        ("scene", {}),
        ("lift", {"identity": "Warden", "name": "cursed"}),
    ):
        play("GM", move, **more)
        totals.append(play.hit()["last"]["totals"][0])
    assert totals == [7, 8, 9, 10]


@pytest.mark.parametrize(
    ("mine", "theirs", "degree", "banked"),
    [
        ([10, 10, 1], [9, 9], "success", 2),
        ([10, 9, 9], [10, 1], "failure", 0),
        ([3, 1, 1], [10, 10], "failure", 0),
        ([9, 9, 1], [9, 1], "success", 0),
    ],
)
def test_version_4s_criticals(mine, theirs, degree, banked):
    play = Bridge(criticals="v4")
    assert roll(play, mine, theirs)["degree"] == degree
    assert play.of("Warden", "criticals") + play.of("Ogre", "criticals") == (banked, 0)


@pytest.mark.parametrize(
    ("mine", "theirs", "degree", "hits"),
    [
        ([9, 5, 1], [6, 4], "superior", 4),
        ([9, 4, 1], [6, 4], "success", 2),
        ([9, 3, 3], [6, 4], "partial", 1),
        ([6, 5, 1], [6, 4], "success", 4),
    ],
)
def test_degrees_and_a_partial_attacks_one_hit(mine, theirs, degree, hits):
    traits = [{"name": it, "effect": it, "superior": True} for it in ("hits", "follow_up")]
    play = Bridge({"enhancements": traits}, BIG, degrees="next_die")
    last = roll(play, mine, theirs)
    assert (last["degree"], last["success"], *play.of("Ogre", "hits")) == (degree, True, hits)


def test_a_critical_salvages_the_latest_failure_once():
    play = Bridge(having("hits", superior=True), BIG, criticals="v4")
    play.refuses("no failure", "Red", "salvage", identity="Warden")
    roll(play, [1, 1, 1], [9, 9])
    play.refuses("no critical", "Red", "salvage", identity="Warden")
    play("GM", "correct", identity="Warden", criticals=3)
    (stale,) = play.prompts("Red", "salvage")
    roll(play, [1, 1, 1], [9, 9])
    play.refuses("another challenge since", "Red", "salvage", **stale["given"])
    assert play("Red", "salvage", identity="Warden")["last"]["degree"] == "partial"
    assert play.of("Ogre", "hits") + play.of("Warden", "criticals") == (1, 2)
    play.refuses("no failure", "Red", "salvage", identity="Warden")
    roll(play, [1, 1, 1], [9, 9])
    play("GM", "scene")
    play.refuses("no failure", "Red", "salvage", identity="Warden")


@pytest.mark.parametrize(
    ("trait", "why"),
    [
        (having("actions"), "must be superior"),
        (having("bonus", keep_better=True), "rerolls nothing"),
        (having("hits", skill="Argue"), "cannot attack"),
        (having("bonus", skill="Juggling"), "Juggling"),
        ({"spheres": [{"name": "Elvish", "kind": "language", "amount": 2}]}, "is a language"),
    ],
)
@pytest.mark.parametrize("seat", ["GM", "Red"])
def test_a_trait_that_could_never_be_used_is_refused_with_the_reason(seat, trait, why):
    Play("personae", "GM", "Red").refuses(
        why, seat, "identity", name="A", attributes=STATS, **trait
    )


def test_the_form_warns_of_an_enhancement_that_lowers_the_chance():
    play = Bridge(having("force_reroll"))
    assert "Careful: Trait lowers" in str(
        play.preview("Red", "challenge", **SWING, enhancement="Trait")
    )
    assert "Careful" not in str(play.preview("Red", "challenge", **SWING))
    notes = play.preview("Red", "identity", name="B", attributes=STATS, **having("force_reroll"))
    assert "Careful: Trait lowers your chance" in notes["notes"]["enhancements"]


def test_everything_on_the_shelf_can_be_taken_as_it_is():
    play = Play("personae", "GM", "Red")
    sheet = {"name": "A", "attributes": STATS, "skills": [{"name": "Axe", "attribute": "sta"}]}
    shelves = play.preview("Red", "identity", **sheet)["options"]
    assert sum(map(len, shelves.values())) >= 20
    assert "raises your chance to hit from" in shelves["enhancements"][0]["note"]
    for part, options in shelves.items():
        for option in options:
            assert not play.preview("Red", "identity", **sheet, **{part: [option["sets"]]}).get(
                "faults"
            )
