"""Fate Condensed, by its worked cases and exact odds. A real die's 1 is −, 2 blank and 3 +."""

import pytest
from rulebook_table import RulebookTable, chances, odds

BOOK = "fate-condensed"
RESULTS = ("Fail", "Tie", "Success", "Success with style")
RIVAL, EXTRA = "The false purser", "The hired stokers"
BLANK = [2, 2, 2, 2]


@pytest.fixture
def play():
    table = RulebookTable(
        BOOK,
        Ana={"Fight": 4, "Notice": 3, "Crafts": 2, "Aspects": ["Stubborn", "Tall"]},
        Bo={"Athletics": 2, "Crafts": 1, "Aspects": ["Clumsy"]},
    )
    table("GM", "quick_start")
    return table


def stand(play):
    """Everyone lets the roll stand."""
    while asked := [seat for seat in play.seats if play.prompts(seat, "spend")]:
        play.spend(asked[0])


def roll(play, seat, move, faces, difficulty=2, **choices):
    play.make(seat, move, **choices)
    play.answer("GM", difficulty=difficulty)
    if play.prompts(seat, "answer"):
        play.answer(seat)
    play.throw(faces)


def attack(play, seat, against, ours, theirs, **choices):
    defender = against if against in play.seats else "GM"
    play.make(seat, "Attack", against=against, **choices)
    if play.prompts(seat, "answer"):
        play.answer(seat)
    play.answer(defender, defence="Athletics")
    if play.prompts(seat, "answer"):
        play.answer(seat)
    play.throw(ours, theirs)


def test_an_aspect_is_paid_for_once(play):
    roll(play, "Ana", "Overcome", [1, 2, 2, 3], 3, skill="Crafts")
    stands, invoke, *_ = play.prompts("Ana", "spend")
    assert stands["about"].endswith("So far: Fail (2 against 3, a margin of −1)")
    assert (
        invoke["note"] == "+2. Makes it Success (4 against 3, a margin of 1). (Fate points 3 → 2)"
    )
    play.spend("Ana", "Invoke", "Stubborn")
    for name in ("Invoke", "Reroll"):
        play.refuses("on offer", "Ana", "spend", name=name, choice="Stubborn")
    stand(play)
    assert "Success (4 against 3, a margin of 1)." in play.story()
    assert play.of("Ana", "fate_points") == 2


def test_an_advantage_gives_free_invokes_to_an_ally(play):
    roll(play, "Ana", "Create an advantage", [3, 3, 2, 2], skill="Notice", called="A loose plank")
    stand(play)
    assert play.of("table", "situation")["A loose plank"]["our_invokes"] == 2
    roll(play, "Bo", "Overcome", BLANK, 4, skill="Crafts")
    for _ in range(2):
        play.spend("Bo", "Free invoke", "A loose plank")
    stand(play)
    assert "Success (5 against 4, a margin of 1)." in play.story()
    assert play.of("table", "situation")["A loose plank"]["our_invokes"] == 0
    assert play.of("Bo", "fate_points") == 3


def test_a_hit_is_covered_by_a_mix_or_takes_one_out(play):
    for foe in (RIVAL, EXTRA):
        attack(
            play, "Ana", foe, [3, 3, 2, 2], [1, 2, 2, 2] if foe == RIVAL else BLANK, skill="Fight"
        )
        stand(play)
        play.answer("Ana", success_with_style_choice="Hit with all of it")
        if foe == RIVAL:
            play.answer("GM", absorb="A moderate consequence")
            play.answer("GM", called="Cracked rib")
            play.answer("GM", absorb="Stress")
    wound = play.of(RIVAL, "consequences")["Cracked rib"]
    assert (play.of(RIVAL, "physical_stress"), wound["severity"], wound["our_invokes"]) == (1, 4, 1)
    assert (play.of(RIVAL, "out"), play.of(EXTRA, "out"), play.is_quiet) == (False, True, True)


def test_conceding_pays_as_the_conflict_ends_and_a_session_only_raises_points(play):
    wounds = [{"name": name, "severity": size, "fresh": 1} for name, size in (("A", 2), ("B", 4))]
    play.set("Ana", {"consequences": wounds}, fate_points=0)
    play.set("Bo", fate_points=1)
    play.make("GM", "Start a conflict", first=RIVAL)
    play.refuses("not your turn", "Bo", "attempt", name="Overcome")
    play("GM", "attempt", name="Attack", choices={"who": RIVAL, "against": "Ana", "skill": "Shoot"})
    play.answer("Ana", defence="Concede")
    play.answer("GM", next="Bo")
    assert play.of("Ana", "fate_points") == 0
    play.make("GM", "End the conflict")
    assert play.of("Ana", "fate_points") == 3
    play.set("Ana", fate_points=5)
    play("GM", "session")
    assert [play.of(seat, "fate_points") for seat in ("Ana", "Bo")] == [5, 3]


def test_teamwork_stops_at_the_rollers_skill():
    skills = {"Ana": 2, "Bo": 1, "Cy": 1, "Di": 1, "Ed": 0}
    play = RulebookTable(BOOK, **{seat: {"Crafts": rank} for seat, rank in skills.items()})
    play.make("Ana", "Overcome", skill="Crafts")
    for seat in ("Bo", "Cy", "Di"):
        play(seat, "volunteer", name="Help")
    play.refuses("not yours", "Ed", "volunteer", name="Help")
    play.answer("GM")
    play.throw([2, 2, 1, 2])
    assert "Success (3 against 2, a margin of 1)." in play.story()


def test_a_point_that_is_paid_against_someone_is_theirs_as_the_scene_ends(play):
    roll(play, "Bo", "Overcome", BLANK, 1, skill="Athletics")
    play("GM", "volunteer", name="Invoke against them", choice="Clumsy")
    stand(play)
    play.answer("Bo")
    assert (play.of("gm", "fate_points"), play.of("Bo", "fate_points")) == (1, 3)
    play("GM", "scene", title="Next")
    assert (play.of("gm", "fate_points"), play.of("Bo", "fate_points")) == (2, 4)


def test_a_boost_is_gone_once_used_and_a_defender_can_reroll(play):
    attack(play, "Ana", RIVAL, BLANK, BLANK, skill="Crafts")
    stand(play)
    attack(play, "Ana", RIVAL, BLANK, BLANK, skill="Crafts")
    play.spend("Ana", "Free invoke", "An opening for Ana")
    play.spend("Ana")
    play.spend("GM", "Reroll the defence", "Must be admired")
    play.throw([3, 3, 3, 2])
    stand(play)
    assert "Fail (4 against 5, a margin of −1)." in play.story()
    assert (play.of("table", "situation"), play.of("gm", "fate_points")) == ({}, 1)


def test_a_compel_must_be_accepted_by_one_with_no_points(play):
    play.set("Bo", fate_points=0)
    play("Ana", "attempt", name="Propose a compel", choices={"against": "Bo", "aspect": "Clumsy"})
    assert play.buttons("Bo") == ["Accept"]
    play.answer("Bo", answer="Accept")
    assert [play.of(seat, "fate_points") for seat in ("Ana", "Bo")] == [2, 1]


def test_everyone_acts_once_in_an_exchange(play):
    play.make("GM", "Start a conflict", first="Ana")
    for seat, who, following in (("Ana", "Ana", "Bo"), ("Bo", "Bo", RIVAL)):
        play.make(seat, "Pass the turn", who=who)
        assert "Ana" not in play.buttons(seat)
        play.answer(seat, next=following)
    play.make("GM", "Pass the turn", who=RIVAL)  # only one is left, so nobody is asked
    play.make("GM", "Pass the turn", who=EXTRA)
    assert "Ana" in play.buttons("GM")


def test_three_victories_win_a_contest(play):
    for faces in ([3, 3, 3, 2], [3, 2, 2, 2]):
        play.make("Ana", "Contest", against=RIVAL, skill="Crafts")
        play.answer("GM", defence="Athletics")
        play.throw(faces, BLANK)
        stand(play)
    assert "Victories: Ana 2, The false purser 0." in play.story()
    assert play.story().count("Ana wins the contest.") == 1


def test_a_treated_consequence_clears_after_a_full_scene(play):
    play.set("Ana", {"consequences": [{"name": "Bruised", "severity": 2}]})
    play.make("Ana", "Treat a consequence", skill="Fight", wound="Bruised")
    if play.prompts("Ana", "answer"):
        play.answer("Ana")
    play.throw([3, 2, 2, 2])
    stand(play)
    assert "Success (5 against 4, a margin of 1)." in play.story()
    for left in (1, 0):
        play("GM", "scene", title=f"{left} left")
        assert len(play.of("Ana", "consequences")) == left


def test_milestones_keep_the_columns():
    play = RulebookTable(BOOK)
    play.join("Red")
    play("Red", "pick", name="The boxer")
    play.make("GM", "End the arc")
    assert play.buttons("Red") == ["To +1"]
    play.answer("Red")
    play.answer("Red", skill="Lore")
    play.make("GM", "End the arc")
    assert play.buttons("Red") == ["To +1", "To +2"]
    play("GM", "cancel")
    play("GM", "session")
    play.answer("Red", change="Swap two skills")
    play.answer("Red", one="Fight", other="Lore")
    assert play.of("The boxer", "fight", "lore") == (1, 4)


def test_stunts_cost_refresh_and_physique_gives_boxes():
    play = RulebookTable(BOOK, Ana={"Stunts": list("ABCD"), "Physique": 3, "Will": 1})
    assert play.of("Ana", "refresh", "fate_points") == (2, 2)
    play.set("Ana", physical_stress=6, mental_stress=4)
    play.refuses("from 0 to 4", "GM", "adjust", name="Ana", now={"mental_stress": 5})


@pytest.mark.parametrize(
    ("move", "skill", "expected"),
    [
        ("Overcome", 2, "31/81 19/81 26/81 5/81"),
        ("Overcome", 4, "5/81 10/81 35/81 31/81"),
        ("Attack", 3, "1711/6561 1016/6561 2123/6561 1711/6561"),
    ],
)
def test_the_odds(move, skill, expected):
    found = odds(BOOK, move, {"Fight": skill}, skill="Fight", defence="Athletics")
    assert found == chances(RESULTS, expected)
