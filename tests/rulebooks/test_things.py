"""Things in lists, and values that are rolled: bought, given, refreshed, reset and renamed."""

import pytest
from rulebook_table import RulebookTable

from stakes.rulebook.lab.checking import problems_of
from stakes.rulebook.reading.public import public_text

GEAR = """title = "A"
[resources.Gold]
start = 5
[lists.Gear]
values = { Price = {}, Uses = { start = 3, refresh = "session" } }
options = { Rope = { Price = 2 }, Plate = { Price = 60 }, Wand = { Price = 1, about = "Hums." } }
[moves.Buy]
ask.Item = { new = "Gear", again = true, where = "price > 1", cost = "gold -= this.price" }
[moves.Use]
ask.Item = { from = "Gear", cost = "this.uses -= 1" }
[moves.Give]
against = "friends"
ask.Item = { from = "Gear" }
do = "gain opponent.gear item; lose item"
"""


@pytest.fixture
def play():
    table = RulebookTable(GEAR, Ana={}, Bo={})
    table.make("Ana", "Buy", item="Rope")
    table.make("Ana", "Use", item="Rope")
    return table


def test_a_new_thing_costs_its_own_price(play):
    assert play.of("Ana", "gold") == 3
    play.refuses("cannot pay", "Ana", "attempt", name="Buy", choices={"item": "Plate"})
    play.refuses("not on offer", "Ana", "attempt", name="Buy", choices={"item": "Wand"})
    play.make("Ana", "Buy", item="Rope")
    assert [*play.of("Ana", "gear")] == ["Rope", "Rope 2"]


def test_a_thing_that_is_given_keeps_its_values(play):
    play.make("Ana", "Give", against="Bo", item="Rope")
    assert [play.of(seat, "gear") for seat in ("Ana", "Bo")] == [
        {},
        {"Rope": {"price": 2, "uses": 2}},
    ]


def test_a_things_value_refreshes(play):
    play("GM", "scene")
    assert play.of("Ana", "gear")["Rope"]["uses"] == 2
    play("GM", "session", first=False)
    assert play.of("Ana", "gear")["Rope"]["uses"] == 3


def test_an_option_that_is_renamed_is_carried_with_its_values(play):
    play("GM", "rulebook", rulebook=GEAR.replace("Rope", "Cord"))
    (field,) = play.prompts("GM", "rulebook")[0]["fields"][0]["fields"]
    assert field["label"] == "What became of Rope?"
    play("GM", "rulebook", became={field["name"]: field["options"][0]["value"]})
    assert play.of("Ana", "gear") == {"Cord": {"price": 2, "uses": 2}}


def test_a_reset_goes_back_to_what_was_rolled():
    text = """title = "A"
        ratings.Stats = { names = ["Might"], max = 18, start = "3d6" }
        resources.Luck = { start = "1d6" }
        moves.Fall.do = "might -= 2; luck -= 1"
        moves.Rest.do = "reset stats; reset luck"
    """
    play = RulebookTable(text, Ana={})
    play.throw([3, 3, 2], 4)
    for move, left in (("Fall", (6, 3)), ("Rest", (8, 4))):
        play.make("Ana", move)
        assert play.of("Ana", "might", "luck") == left


def test_a_volunteer_who_is_asked_after_the_gm_has_time_and_brings_their_own_thing():
    text = """[moves.Gang]
        ask.Edge = { who = "gm" }
        ask.Join = { who = "any friend", from = "Gear" }
        do = "for each friend in join: gold += friend.join.uses"
    """
    play = RulebookTable(GEAR + text, Ana={}, Bo={})
    play.make("Bo", "Buy", item="Rope")
    play.make("Ana", "Gang")
    play.answer("GM")
    play("Bo", "volunteer", name="Join", choice="Rope")
    play.answer("Ana")
    assert play.of("Ana", "gold") == 8


def test_the_narrower_of_two_bands_comes_first_and_a_condition_may_have_dice():
    text = """title = "A"
        resources.Luck = {}
        [moves.Go]
        roll = "2d6"
        outcome = { "7+".do = "luck = 1", "10+".do = "if 1d6 > 3: luck = 2", "6-" = "No." }
    """
    play = RulebookTable(text, Ana={})
    play.make("Ana", "Go")
    play.throw([5, 6], 4)
    assert play.of("Ana", "luck") == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[foes]\nRat = { GOLD = 3 }\n[moves.Rob]\ndo = 'gold -= 1'", "is set by play"),
        ("[moves.Rob]\nask.Pick = { new = 'Gear', when = 'gear has this' }", "only in a where"),
        ("[moves.Rob]\nask.Pick = { from = 'Gear', do = 'gold = pick.gold' }", "pick.holder.gold"),
        ("[moves.Rob]\ndo = 'if gold > 2 then gold = 0'", "needs a colon"),
        ("[moves.Rob]\nask.What = {}", "keeps for itself"),
    ],
)
def test_a_fault_is_named_on_its_own_line(line, cause):
    (problem,) = problems_of(GEAR + line)
    assert (problem.line, cause in problem.cause) == (GEAR.count("\n") + 2, True), problem


def test_a_changed_option_reaches_those_who_hold_it_unless_play_has_changed_it(play):
    changed = GEAR.replace("Rope = { Price = 2 }", "Rope = { Price = 4 }")
    play("GM", "rulebook", rulebook=changed)
    assert play.of("Ana", "gear") == {"Rope": {"price": 4, "uses": 2}}


def test_the_only_thing_on_offer_is_still_shown_with_its_price(play):
    [buying] = [prompt for prompt in play.prompts("Ana", "attempt") if prompt["label"] == "Buy"]
    [item] = [field for field in buying["fields"][-1]["fields"] if field["name"] == "item"]
    assert ("value" in item, "Gold" in item["options"][0]["note"]) == (False, True)


def test_a_designers_comments_stay_with_the_gm():
    assert "informer" not in public_text(f"# The parson is the informer.\n{GEAR}", 2)
