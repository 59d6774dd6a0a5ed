"""Things in lists, and values that are rolled: bought, given, refreshed, reset and renamed."""

from importlib.resources import files

import pytest
from rulebook_table import RulebookTable

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.checking import problems_of
from stakes.rulebook.reading.public import public_text
from stakes.rulebook.sheets.rules_page import rules_page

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
        ("[foes]\nRat = { GOLD = -3 }\n[moves.Rob]\ndo = 'gold -= 1'", "must be from 0"),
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


SLOTS = """title = "Slots"
[lists.Pack]
most = 4
size = "slots"
values.Slots = { start = 1 }
options = { Torch = {}, Pike = { Slots = 2 }, Door = { Slots = 4 }, Pin = { Slots = 0 } }
[moves.Take]
ask.Find = { new = "Pack", again = true }
"""


def test_a_big_thing_takes_more_room_and_things_are_given_up_until_it_fits():
    play = RulebookTable(SLOTS, Ana={})
    for find in ("Torch", "Torch", "Pike", "Pin"):
        play.make("Ana", "Take", find=find)
    assert play.is_quiet
    play.make("Ana", "Take", find="Pike")
    play.answer("Ana", give_up="Torch")
    play.answer("Ana", give_up="Torch 2")
    assert ([*play.of("Ana", "pack")], play.is_quiet) == (["Pike", "Pin", "Pike 2"], True)


def test_a_big_thing_is_not_gained_by_a_list_that_says_what_happens_when_it_is_full():
    play = RulebookTable(SLOTS.replace("most = 4", 'most = 4\nfull = "No room."'), Ana={})
    for find in ("Torch", "Door", "Pike"):
        play.make("Ana", "Take", find=find)
    assert ([*play.of("Ana", "pack")], "No room." in str(play.log("Ana"))) == (
        ["Torch", "Pike"],
        True,
    )


def test_a_playbook_adds_to_what_is_rolled_and_can_set_what_is_to_be_rolled():
    text = """title = "A"
ratings.Body = { names = ["Might"], max = 20, start = "1d6" }
resources = { HP = { start = "1d6" }, Purse = { start = 4 }, Coins = { start = "1d(purse)" } }
picks.Job.options.Knight = { do = "hp += 2; might += 1; purse = 20" }
moves.Wait = {}
"""
    play = RulebookTable(text)
    play.join("Ana")
    play.seats.append("Ana")
    play("Ana", "character", sheet={"name": "Ana", "words": {"Job": "Knight"}})
    play.throw(5, 3, 17)
    assert play.of("Ana", "might", "hp", "coins") == (6, 5, 17)


def test_two_rolled_scores_are_swapped_as_the_guide_says():
    guide = (files("stakes.rulebook") / "rules.md").read_text("utf-8")
    recipe = guide.partition("who may swap two scores")[2].split("```")[1].removeprefix("toml")
    play = RulebookTable(f'title = "A"\n{recipe}[moves.Wait]', Ana={})
    play.throw([6, 6, 6], [1, 1, 1], [3, 3, 3])
    play.answer("Ana", swap="Pallor", other="Height")
    assert play.of("Ana", "height", "pallor", "frown") == (3, 18, 9)


def test_the_rules_page_has_words_for_crowds_choices_and_ifs():
    text = """title = "A"
resources.XP = {}
ratings.Stats = ["Grit"]
moves.Learn.ask.Stat = { from = "Stats", do = "this += 1" }
moves.Learn.do = "players.xp += if(grit > 2, 1, if(out, 0, max(2, grit)))"
"""
    page = rules_page(Rules(text).book)
    assert "What is chosen +1." in page
    gain = "(1 when Grit is over 2, or else (0 when out, or else max(2, Grit)))"
    assert f"Each player’s XP +{gain}" in page


@pytest.mark.parametrize("own", ["true", "false"])
def test_a_thing_that_is_written_twice_is_two_things(own):
    text = f"""title = "A"
traits.Items = {{ budget = 3, own = {own}, values.Uses = {{}}, options.Torch.Uses = 4 }}
moves.Wait = {{}}
"""
    play = RulebookTable(text)
    play.join("Ana")
    torches = {"name": "Ana", "traits": {"Items": ["Torch"] * 4}}
    play.refuses("can take 3 points", "Ana", "character", sheet=torches)
    play("Ana", "character", sheet={"name": "Ana", "traits": {"Items": ["Torch", "torch"]}})
    assert play.of("Ana", "items") == {"Torch": {"uses": 4}, "Torch 2": {"uses": 4}}
