"""Help, criticals, harm, recovery, creation and advancement."""

import pytest
from personae_table import STATS, STRIKE, Bridge, result
from playing import Play

from stakes import Refusal

BRUTAL = {"enhancements": [{"name": "Brutal", "effect": "hits", "amount": 2}]}
BIG = {"attributes": {"stature": 4}}


def test_each_helper_adds_a_die_before_the_answer():
    play = Bridge()
    play("GM", "identity", name="Imp")
    play("GM", "assist", helper="Imp", identity="Warden")
    play.strike()
    play.refuses("not in the challenge", "Red", "assist", helper="Warden")
    play("Blue", "assist", helper="Squire", side="reactor")
    play.refuses("once", "Blue", "assist", helper="Squire")
    play("GM", "answer")
    play.throw([5] * 4, [1] * 3)
    play.strike()
    play("GM", "answer")
    assert play.asked() == ("Red", 3)
    play.refuses("before the answer", "Blue", "assist", helper="Squire")


def test_expertise_adds_a_die_once_a_game_session():
    play = Bridge({"spheres": [{"name": "Sieges"}, {"name": "Elvish", "kind": "language"}]}, BIG)
    play.strike(expertise="Sieges")
    play("Red", "withdraw")
    play.strike(expertise="Sieges")
    play("GM", "answer")
    play.throw([1] * 4, [9] * 2)
    play("GM", "scene")
    for sphere, why in (
        ("Sieges", "already this game session"),
        ("Elvish", "spheres of expertise"),
    ):
        with pytest.raises(Refusal, match=why):
            play.strike(expertise=sphere)
    play("GM", "session")
    assert play.strike(expertise="Sieges")["challenges"]


def test_one_roll_is_compared_with_each_of_several_reactors():
    play = Bridge()
    play("GM", "copy", name="Ogre", copies=2)
    play.strike(against=["Ogre 3", "Ogre", "Ogre 2"])
    play.refuses("Say which answer", "GM", "answer")
    for name in ("Ogre", "Ogre 2", "Ogre 3"):
        assert play.asked() is None
        play("GM", "answer", reactor=name)
    state = play.throw([10, 10, 1], [5, 1], [10, 10], [10, 9])
    assert [play.of(name, "hits") for name in ("Ogre 3", "Ogre", "Ogre 2")] == [(1,), (1,), (1,)]
    assert (state["last"]["totals"], play.of("Warden", "criticals")) == ([11, 11], (1,))


@pytest.mark.parametrize(
    ("rule", "actor", "reactor", "banked"),
    [
        ("extra_tens", [10, 9, 9, 1, 1], [1, 1], (0, 0)),
        ("extra_tens", [10, 10, 10, 1, 1], [1, 1], (2, 0)),
        ("extra_tens", [10] * 5, [1, 1], (3, 0)),
        ("extra_tens", [10, 9, 1, 1, 1], [10, 10], (0, 1)),
        ("every_ten", [10, 10, 1, 1, 1], [1, 1], (2, 0)),
        ("every_ten", [10, 10, 1, 1, 1], [10, 1], (0, 0)),
        ("every_ten", [9, 1, 1, 1, 1], [10, 10], (0, 0)),
        ("off", [10] * 5, [1, 1], (0, 0)),
    ],
)
def test_banking_criticals(rule, actor, reactor, banked):
    play = Bridge({"skills": [STRIKE | {"rating": 5}]}, criticals=rule)
    play.strike()
    play("GM", "answer")
    play.throw(actor, reactor)
    assert play.of("Warden", "criticals") + play.of("Ogre", "criticals") == banked


@pytest.mark.parametrize(("mine", "theirs", "success"), [(1, 0, True), (0, 1, False), (1, 1, None)])
def test_a_critical_succeeds_without_a_roll_unless_both_spend_one(mine, theirs, success):
    play = Bridge()
    for name in ("Warden", "Ogre"):
        play("GM", "correct", identity=name, criticals=1)
    play.strike(critical=bool(mine))
    last = play("GM", "answer", critical=bool(theirs))["last"]
    assert last == (None if success is None else result(success, None))
    assert play.of("Warden", "criticals") + play.of("Ogre", "criticals") == (1 - mine, 1 - theirs)
    assert (play.asked() is None) == (success is not None)


def test_criticals_are_given_away_or_spent_only_on_hits_that_count():
    play = Bridge()
    play("GM", "correct", identity="Warden", criticals=3)
    play.strike(extra_hits=3)
    play.refuses("no critical to give", "Red", "give_critical", identity="Warden", to="Squire")
    play("GM", "answer")
    play.win()
    assert play.of("Ogre") == (2, 1, "active")
    play("Red", "give_critical", identity="Warden", to="Squire")
    assert play.of("Warden", "criticals") + play.of("Squire", "criticals") == (1, 1)


@pytest.mark.parametrize(
    ("toughness", "rules", "course"),
    [
        ("minor", {}, [(2, 1, "negated")]),
        ("medium", {}, [(2, 1, "active"), (3, 2, "inoperative"), (4, 3, "negated")]),
        (
            "major",
            {},
            [
                (2, 1, "active"),
                (3, 2, "active"),
                (4, 3, "inoperative"),
                *[(5, 4, "inoperative")] * 2,
            ],
        ),
        (
            "major",
            {"inoperative_at": 4, "base_vitality": 3},
            [
                (3, 0, "active"),
                (4, 1, "active"),
                (5, 2, "active"),
                (6, 3, "active"),
                (7, 4, "inoperative"),
            ],
        ),
    ],
)
def test_the_course_of_harm(toughness, rules, course):
    play = Bridge(BRUTAL, {"toughness": toughness}, **rules)
    for harm in course:
        play.hit(enhancement="Brutal")
        assert play.of("Ogre") == harm


@pytest.mark.parametrize(
    ("rating", "shock", "rules", "dice"),
    [(4, 1, {}, 3), (3, 2, {}, 2), (1, 2, {}, 1), (3, 2, {"base_rating": 1}, 1), (None, 1, {}, 1)],
)
def test_shock_costs_dice_down_to_a_floor(rating, shock, rules, dice):
    play = Bridge({"skills": [STRIKE | {"rating": rating or 3}]}, **rules)
    play("GM", "correct", identity="Warden", hits=3, shock=shock)
    play.strike(**({} if rating else {"skill": None, "attribute": "stature"}))
    if not rating:
        play("Blue", "assist", helper="Squire")
    play("GM", "answer")
    assert play.asked() == ("Red", dice)


@pytest.mark.parametrize("stabilised", [False, True])
def test_shock_four_is_fatal_at_the_encounters_end_unless_stabilised(stabilised):
    play = Bridge()
    play("GM", "correct", identity="Ogre", hits=4, shock=3)
    play("GM", "correct", identity="Warden", hits=1)
    play.hit()
    play("Red", "deescalate")
    assert (play.of("Ogre", "status"), play.of("Warden", "hits")) == (("inoperative",), (1,))
    if stabilised:
        play("Blue", "stabilise", helper="Squire", identity="Ogre")
    play("GM", "deescalate")
    assert play.of("Ogre", "status") == (("inoperative" if stabilised else "negated"),)
    assert play.of("Warden", "hits", "development") == (0, 0 if stabilised else 1)


def test_challenges_lapse_when_a_side_is_negated():
    play = Bridge(ogre={"toughness": "minor", "attributes": {}})
    play.club()
    assert play.hit()["challenges"] == []
    with pytest.raises(Refusal, match="negated"):
        play.strike()


def test_recovery_from_the_first_level_of_shock():
    play = Bridge(BIG)
    play("GM", "correct", identity="Warden", hits=5)
    play("Red", "recover", identity="Warden")
    assert play.throw([5], [4])["last"] == result(False, [9, 9])
    play.refuses("in this scene already", "Red", "recover", identity="Warden")
    play("GM", "scene")
    play("Red", "recover", identity="Warden")
    play.throw([6], [4])
    hits = [play.of("Warden", "hits", "shock")]
    for _ in range(2):
        play("GM", "scene")
        hits.append(play.of("Warden", "hits", "shock"))
    assert hits == [(3, 0), (3, 0), (0, 0)]


def test_recovery_from_deeper_shock_waits_for_a_later_and_calmer_scene():
    play = Bridge()
    play("GM", "correct", identity="Ogre", hits=3, shock=2)
    play.hit()
    play("GM", "end_encounter")
    play.refuses("before the next scene", "GM", "recover", identity="Ogre")
    for move in ("scene", "escalate", "escalate"):
        play("GM", move)
    play.refuses("during a violent encounter", "GM", "recover", identity="Ogre")
    for move in ("scene", "escalate"):
        play("GM", move)
    play("GM", "recover", identity="Ogre")
    assert play.throw([10], [6, 1, 1])["last"]["totals"] == [11, 10]
    assert play.of("Ogre") == (3, 2, "active")


def scores(*values):
    return {"attributes": dict(zip(STATS, values, strict=True))}


def several(part, number, **each):
    return {part: [{"name": f"{part} {n}", **each} for n in range(number)]}


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ({}, None),
        (scores(2, 2, 2, 1, 3, 0), None),
        (scores(2, 2, 2, 2, 1, 2), "total exactly 10"),
        (scores(3, 3, 2, 2, 0, 0), "Only the hindrance"),
        (scores(3, 2, 2, 1, 1, 1), "too far above"),
        ({"priorities": ["sta", "com", "pro", "cng", "res", "kno"]}, "cannot be 2 while Stature"),
        (several("skills", 3, attribute="stature"), "Competence 2 unlocks 2 skills"),
        ({"skills": [STRIKE | {"rating": 4}]}, "above your threshold of 3"),
        (
            scores(2, 0, 2, 2, 3, 1) | {"skills": [{"name": "Defend", "rating": 3}]},
            "Prowess 0 gives 0 dice",
        ),
        (several("enhancements", 3), "these count as 3"),
        (several("enhancements", 3, background=True), None),
        (several("enhancements", 4, background=True), "these count as 3"),
        (several("enhancements", 2, superior=True), None),
        (several("enhancements", 2, superior=True) | several("preternae", 1), "these count as 3"),
        (several("enhancements", 1, exceptional=True) | several("preternae", 1), None),
        (several("enhancements", 1, amount=4), None),
        (several("enhancements", 1, amount=5), "these count as 3"),
        (several("enhancements", 2, amount=2, limit="scene") | several("preternae", 2), None),
        (several("enhancements", 1, effect="companion"), "takes Potential 3"),
        (several("preternae", 1, targets=2), "must start with one target"),
        (several("preternae", 1, targets=1, duration="independent"), "instant or maintained"),
        (several("preternae", 1, duration="independent"), None),
        (several("spheres", 2, kind="language"), None),
        (several("spheres", 3, kind="language"), "Knowledge 1 pays for 1 sphere"),
        ({"obstacle": True}, "Only the chorus makes obstacles"),
        (several("preternae", 1, hits=3), "Resolve 2 pays for 2 preternae"),
        (several("spheres", 2), "Knowledge 1 pays for 1 sphere"),
        ({"extra_vitality": 1}, "bought later"),
    ],
)
def test_the_creation_rules(sheet, why):
    play, sheet = Play("personae", "GM", "Red"), {"name": "Warden", "attributes": STATS} | sheet
    if why:
        play.refuses(why, "Red", "identity", **sheet)
    assert "Warden" in play("GM" if why else "Red", "identity", **sheet)["identities"]


def test_every_reason_comes_at_once_and_the_builder_shows_what_is_left():
    play = Play("personae", "GM", "Red", rules={"creation_points": 20})
    sheet = {"name": "Warden", **scores(4, 4, 3, 3, 2, 2), **several("spheres", 3)}
    play.refuses("these total 18. Knowledge 2 pays", "Red", "identity", **sheet)
    preview = play.preview("Red", "identity", **sheet)
    assert preview["notes"]["attributes"].startswith("2 of 20 points left")
    assert list(preview["faults"]) == ["attributes", "spheres"]


def test_development_comes_with_each_thresholds_worth_of_challenges():
    play = Bridge(ogre=BIG)
    earned = []
    for _ in range(6):
        play.strike()
        play("GM", "answer")
        play.win(succeeds=False)
        earned += play.of("Warden", "development")
    assert earned == [0, 0, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("purchase", "part", "now"),
    [
        ({"attribute": "COM"}, "attributes", STATS | {"competence": 3}),
        ({"vitality": True}, "extra_vitality", 1),
        ({"sphere": {"name": "Sieges"}}, "spheres", [{"name": "Sieges", "kind": "expertise"}]),
        (
            {"upgrade": "rating", "trait": "defend"},
            "skills",
            [STRIKE, {"name": "Defend", "rating": 3, "attribute": "stature"}],
        ),
        (
            {"upgrade": "superior", "trait": "Keen"},
            "enhancements",
            [{"name": "Keen", "superior": True}],
        ),
        ({"attribute": "cunning"}, None, "cannot pass Prowess"),
        ({"upgrade": "rating", "trait": "Strike"}, None, "at your threshold"),
        ({"upgrade": "exceptional", "trait": "Keen"}, None, "superior first"),
        ({"skill": {"name": "Bow", "rating": 3, "attribute": "cng"}}, None, "starts at 2"),
        ({"enhancement": {"name": "keen"}}, None, "twice"),
        ({"attribute": "com", "vitality": True}, None, "buys one thing"),
    ],
)
def test_what_a_development_point_buys(purchase, part, now):
    nothing_spare = {"attributes": STATS | {"prowess": 0, "knowledge": 0}}
    free = "sphere" in purchase or part == "skills"
    play = Bridge({"enhancements": [{"name": "Keen"}]}, creation="checked")
    if free:
        play("GM", "edit", name="Warden", sheet=play.of("Warden", "sheet")[0] | nothing_spare)
    play.refuses(
        "no development point" if part else now, "Red", "advance", identity="Warden", **purchase
    )
    play("GM", "award", identity="Warden")
    if part is None:
        play.refuses(now, "Red", "advance", identity="Warden", **purchase)
        return
    play("Red", "advance", identity="Warden", **purchase)
    sheet, left = play.of("Warden", "sheet", "development")
    assert (sheet[part], left) == (now, 0)
    play("Red", "edit", name="Warden", sheet=sheet | {"name": "Captain", "notes": "Promoted"})
    play.refuses(
        "only the chorus",
        "Red",
        "edit",
        name="Captain",
        sheet={"name": "Captain", "attributes": STATS},
    )


def test_a_correction_keeps_hits_and_shock_in_step():
    play = Bridge()
    for correction, harm in (
        ({"hits": 2, "shock": 0}, (2, 1, "active")),
        ({"hits": 1}, (1, 0, "active")),
        ({"negated": True}, (1, 0, "negated")),
        ({"hits": 0}, (0, 0, "negated")),
        ({"negated": False}, (0, 0, "active")),
    ):
        play("GM", "correct", identity="Ogre", **correction)
        assert play.of("Ogre") == harm


def test_corrections_are_in_everyones_log():
    play = Bridge()
    play.refuses("Only the chorus", "Red", "correct", identity="Warden", criticals=3)
    play.refuses("at most 3 criticals", "GM", "correct", identity="Warden", criticals=4)
    play("GM", "correct", identity="Ogre", hits=2)
    assert play.log("Red")[-1]["lines"][0]["line"]["facts"] == [
        ["Harm", "from no hits to 2 hits, shock 1"]
    ]
    play("GM", "edit", name="Ogre", sheet={"name": "Ogre", "toughness": "minor"})
    assert play.story("Red")[-2:] == [
        "GM changes Ogre’s sheet.",
        "Ogre now has 2 hits, shock 1, negated.",
    ]
