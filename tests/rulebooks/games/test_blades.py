"""Blades in the Dark, by its worked cases and exact odds."""

from fractions import Fraction

import pytest
from rulebook_table import RulebookTable, chances, odds

from stakes.rulebook.house_rules import example

BOOK = "blades-in-the-dark"
RESULTS = ("Bad outcome", "Partial", "Success", "Critical")


@pytest.fixture
def play():
    return RulebookTable(
        BOOK, Ana={"Skirmish": 2, "Prowl": 2}, Bo={"Prowl": 2, "Hunt": 1}, Cy={"Prowl": 1}
    )


def harm(play, name="Ana"):
    return {wound: values["rating"] for wound, values in play.of(name, "harm").items()}


def deal(play, level, trouble="Cut", **more):
    play.make("GM", "Deal a consequence", against="Ana")
    play.answer("GM", trouble=trouble, sort="Harm", level=level, attribute="Prowess", **more)


def test_help_push_and_resist(play):
    play.set("Ana", stress=3)
    play.make("GM", "Start a clock", called="The guards", size="6")
    play.make("Ana", "Action roll", action="Skirmish")
    play("Bo", "volunteer", name="Assist")
    play.refuses("too late", "Cy", "volunteer", name="Assist")
    play.answer("GM", clock="The guards")
    play.answer("Ana", extra_die="Push")
    play.throw([2, 3, 5, 1])
    assert play.of("table", "clocks")["The guards"]["filled"] == 2
    assert (play.of("Ana", "stress"), play.of("Bo", "stress")) == (5, 1)
    play.answer("GM", trouble="Slashed arm", sort="Harm", level=2, attribute="Prowess")
    assert "Ana faces Harm of level 2: Slashed arm" in play.told("Ana")
    play.answer("Ana", response="Resist")
    play.throw([4, 2])
    assert (play.of("Ana", "stress"), harm(play), play.is_quiet) == (7, {"Slashed arm": 1}, True)


@pytest.mark.parametrize(("faces", "result"), [([6, 6], "Success."), ([6, 3], "Bad outcome.")])
def test_no_dice_and_desperate(play, faces, result):
    play.make("Ana", "Action roll", action="Sway")
    play.answer("GM", position="Desperate")
    play.answer("Ana")
    play.throw(faces)
    assert result in play.story()
    assert play.of("Ana", "insight_xp", "prowess_xp", "resolve_xp") == (0, 0, 1)


def test_a_group_takes_its_best_result_and_its_leader_the_stress(play):
    play.set("Ana", stress=2)
    play.make("Ana", "Lead a group", action="Prowl")
    for friend in ("Bo", "Cy"):
        play(friend, "volunteer", name="Join in")
    play.answer("GM")
    play.answer("Ana")
    play.throw([6, 2], [2], [3, 1])
    assert (play.story().count("Success."), play.of("Ana", "stress")) == (2, 4)
    assert play.is_quiet


def test_whoever_follows_has_their_own_harm_push_and_experience():
    play = RulebookTable(BOOK, Ana={"Prowl": 1}, Bo={"Prowl": 2}, Cy={"Prowl": 2})
    for seat, level in (("Bo", 2), ("Cy", 3)):
        play.set(seat, {"harm": [{"name": "Lame", "rating": level}]})
    play.make("Ana", "Lead a group", action="Prowl")
    play("Bo", "volunteer", name="Join in", choice="Pushing")
    play("Cy", "volunteer", name="Join in")
    play.answer("GM", position="Desperate")
    play.answer("Ana")
    play.answer("GM", harm_that_counts=["Lame"])
    play.throw([6, 1])
    play.answer("GM", harm_that_counts=["Lame"])
    play.throw([4])
    marked = [play.of(seat, "stress", "prowess_xp") for seat in ("Ana", "Bo", "Cy")]
    assert (marked, play.is_quiet) == ([(0, 1), (2, 1), (0, 0)], True)


def test_heavy_armour_gives_a_second_box():
    play = RulebookTable(BOOK, Ana={"Skirmish": 2})
    play.set("Ana", armour=2)
    deal(play, 3)
    play.answer("Ana", response="Use armour")
    play.answer("Ana", another_box=True)
    assert ([*play.of("Ana", "harm").values()], play.of("Ana", "armour")) == ([{"rating": 1}], 0)


def test_trauma_and_a_full_row():
    play = RulebookTable(BOOK, Ana={"Skirmish": 2})
    play.set("Ana", {"harm": [{"name": name, "rating": 1} for name in ("A", "B")]}, stress=7)
    deal(play, 2)
    play.answer("Ana", response="Resist")
    play.throw([2])
    play.answer("Ana", scar="Cold")
    assert play.of("Ana", "stress", "trauma") == (0, {"Cold": {}})
    assert harm(play) == {"A": 1, "B": 1, "Cut": 2}
    play.refuses("out of this conflict", "Ana", "attempt", name="Action roll")
    play("GM", "scene", title="Later")
    play.make("Ana", "Action roll")


def test_a_fourth_trauma_ends_a_career(play):
    play.set("Ana", {"trauma": [{"name": name} for name in ("Cold", "Soft", "Vicious")]}, stress=8)
    deal(play, 1)
    play.answer("Ana", response="Resist")
    play.throw([2, 1])
    play.refuses("on offer", "Ana", "answer", choices={"scar": "Cold"})
    play.answer("Ana", scar="Haunted")
    assert play.of("Ana", "out")


@pytest.mark.parametrize(("face", "has_a_mishap"), [(4, False), (5, True)])
def test_vice(face, has_a_mishap):
    dots = dict.fromkeys(("Hunt", "Prowl", "Wreck", "Attune", "Consort", "Sway"), 1)
    play = RulebookTable(BOOK, Ana=dots)
    play.set("Ana", stress=4)
    play.make("GM", "Begin downtime")
    play.make("Ana", "Indulge your vice")
    play.throw([face])
    assert (play.of("Ana", "stress"), len(play.buttons("Ana"))) == (0, 4 * has_a_mishap)


def test_downtime_has_two_activities_and_an_unmet_vice_costs_stress(play):
    play.set("Ana", {"trauma": [{"name": "Cold"}], "harm": [{"name": "Cut", "rating": 2}]})
    play.set("Ana", healing=3, prowess_xp=5)
    play.make("GM", "Begin downtime")
    play.make("Ana", "Train", track="Prowess")
    play.answer("Ana", **{"raise": "Wreck"})
    play.refuses("cannot pay", "Ana", "attempt", name="Train", choices={"track": "Prowess"})
    play.make("Ana", "Recover")
    play.throw([6, 1])
    assert (play.of("Ana", "wreck", "prowess_xp", "healing"), harm(play)) == ((1, 0, 2), {"Cut": 1})
    play.refuses("cannot pay", "Ana", "attempt", name="Recover")
    play.make("GM", "Begin a score")
    for seat, wearing in (("Ana", "Heavy armour"), ("Bo", "No armour"), ("Cy", "Armour")):
        play.answer(seat, wearing=wearing)
    assert [play.of(seat, "stress", "armour") for seat in ("Ana", "Bo")] == [(1, 2), (0, 0)]


def test_a_bargain_or_a_push_and_a_trade_of_position_for_effect(play):
    play.make("GM", "Start a clock", called="Vault", size="4")
    play.make("Ana", "Action roll", action="Skirmish")
    play.answer("GM", clock="Vault", offer_a_trade=True)
    play.refuses("on offer", "Ana", "answer", choices={"extra_die": "Bargain"})
    play("Bo", "volunteer", name="Devil’s bargain", choice="The dog wakes")
    play.answer("Ana", extra_die="Bargain", trade=True)
    play.throw([6, 6, 1])
    assert "The price is paid: The dog wakes" in play.story()
    assert "The clock “Vault” is full." in str(play.log("Bo"))
    assert play.of("Ana", "stress", "prowess_xp") == (0, 1)


def test_a_controlled_position_lets_one_back_off_or_try_again(play):
    play.make("Ana", "Action roll", action="Skirmish")
    play.answer("GM", position="Controlled")
    play.answer("Ana")
    play.throw([1, 2])
    play.answer("Ana", falter="Try again, as risky")
    play.answer("GM")
    play.answer("Ana")
    play.throw([4, 2])
    assert (play.buttons("Ana"), play.buttons("GM")) == ([], ["Go on"])


def test_harm_that_counts(play):
    wounds = [{"name": "Limp", "rating": 2}, {"name": "Impaled", "rating": 3}]
    play.set("Ana", {"harm": wounds})
    for through in (False, True):
        play.make("Ana", "Action roll", action="Skirmish")
        play.answer("GM", harm_that_counts=["Limp", "Impaled"])
        play.answer("Ana", push_through=through)
        assert play.is_quiet != through
    play.throw([6])
    assert play.of("Ana", "stress") == 2


def test_armour_a_protector_and_harm_past_bearing(play):
    deal(play, 2)
    play.answer("Ana", response="Use armour")
    deal(play, 3, "Shot")
    assert play.buttons("Ana") == ["Take it", "Resist"]
    play("Bo", "volunteer", name="Protect")
    play.answer("Bo", response="Take it")
    assert (harm(play), harm(play, "Bo"), play.is_quiet) == ({"Cut": 1}, {"Shot": 3}, True)
    deal(play, 4)
    play.answer("Ana", response="Take it")
    play.answer("GM", past_bearing="Fatal")
    assert play.of("Ana", "out")


def test_a_sessions_end_gives_experience_and_a_full_track_an_ability():
    play = RulebookTable(BOOK, Ana={})
    play.set("Ana", playbook_xp=7)
    play.make("GM", "Start a clock", called="Any")
    play("GM", "session")
    play.answer("Ana", calling=2, flaws=1)
    play.answer("Ana", track="Playbook")
    play.answer("Ana", ability="Iron will")
    play.answer("Ana", track="Insight")
    assert play.of("Ana", "playbook_xp", "insight_xp", "abilities") == (1, 1, {"Iron will": {}})


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ({"Hunt": 2, "Study": 2, "Sway": 1}, "Dots: Ash has 1 too many"),
        ({"Skirmish": 3}, "Skirmish can start at 2"),
    ],
)
def test_a_new_scoundrel_has_seven_dots(sheet, why):
    sheet = {"name": "Ash", "words": {"Playbook": "Bruiser", "Vice": "Drink"}, "ratings": sheet}
    play = RulebookTable(BOOK)
    play.join("Red")
    play.refuses(why, "Red", "character", sheet=sheet)


@pytest.mark.parametrize(
    ("dice", "expected"),
    [(0, "3/4 2/9 1/36 0"), (2, "1/4 4/9 5/18 1/36"), (3, "1/8 49/108 25/72 2/27")],
)
def test_the_odds_of_a_pool(dice, expected):
    assert odds(BOOK, "Action roll", {"Hunt": dice}, action="Hunt") == chances(RESULTS, expected)


def test_the_odds_of_resisting():
    text = 'ask.Attribute = { given = true, from = ["Insight", "Prowess", "Resolve"] }\nin_words'
    book = example(BOOK).replace(text, text.replace("given = true, ", ""))
    paid = odds(book, "Resist", {"Hunt": 1, "Study": 1}, lambda names: names["price"])
    assert paid == chances(range(-1, 6), "1/36 5/18 1/4 7/36 5/36 1/12 1/36")


def test_the_odds_of_leading_a_group():
    play = RulebookTable(BOOK, Ana={"Prowl": 2}, Bo={"Prowl": 1})
    taken = {}
    # Only whether a die is under 4 matters, so 1 and 6 stand for all the faces.
    for faces in ((a, b, c) for a in (1, 6) for b in (1, 6) for c in (1, 6)):
        play.make("Ana", "Lead a group", action="Prowl")
        play("Bo", "volunteer", name="Join in")
        play.answer("GM")
        play.answer("Ana")
        play.throw(faces[:1], faces[1:])
        if not play.is_quiet:
            play.answer("GM", sort="Nothing this time")
        stress = play.of("Ana", "stress")
        taken[stress] = taken.get(stress, 0) + Fraction(1, 8)
        play.set("Ana", stress=0)
    assert taken == chances(range(3), "3/8 1/2 1/8")
