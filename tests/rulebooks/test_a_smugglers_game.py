"""One designer's game, with a shop, gear, secrets and a hidden foe, from the lab to the table."""

from fractions import Fraction

import pytest
from browsing import LAPTOP
from playwright.sync_api import expect

from stakes.rulebook import Rulebook
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.checking import findings_of, problems_of
from stakes.rulebook.sheet import Sheet
from stakes.rulebook.sheets.rules_page import rules_page

SALT = '''title = "Salt Run"
opening = "Fog on the marsh. (GM: the ferryman is bought)"

[ratings.Skills]
names = ["Row"]
max = 3

[resources.Nerve]
start = 3
max = "2 + row"

[lists.Gear]
most = 3
values.Bonus = {}
options = { Lantern = { Bonus = 1 }, Skiff = { Bonus = 3 }, Anvil = { Bonus = 0 } }

[moves."Run it"]
about = "GM: say what is at stake."
ask.Tool = { from = "Gear", optional = true }
ask.Push = { after = true, cost = "nerve -= 1", bot = 0 }
roll = """
# The ferryman tips them off.
total = 1d6 + row + tool.bonus + push  # ferryman's cut
Through: total >= 7
Caught: otherwise
"""
outcome.Through = { result = "win", text = "You land it." }
outcome.Caught = { result = "loss", text = "Time slips." }

[moves.Outfit]
on = "creation"
do = 'gain gear "Lantern"; gain gear "Skiff"; gain gear "Anvil" # from the ferryman'

[characters]
Mags = { Row = 1 }
Tobin = { Row = 1 }

[foes]
Exciseman = { Row = 3, hidden = true }
'''


def salt_run(server):
    table = server.table("rulebook", "GM", "Ann", "Cy", rulebook=SALT)
    table.move("Ann", "pick", name="Mags")
    table.move("Cy", "pick", name="Tobin")
    return table


def test_bots_use_the_gear_that_helps_most():
    game, rules = Rulebook(), Rules(SALT)
    tally = game.playtest().tally(game, rules, range(100))
    assert tally["wins"] / tally["rolls"] == pytest.approx(4 / 6, abs=0.03)


def test_the_odds_have_a_row_for_each_thing_that_changes_them():
    rules = Rules(SALT)
    sheet = Sheet("Mags", ratings={"Row": 1}, traits={"Gear": {"Lantern": 1, "Anvil": 1}})
    rows = odds.rows_of(rules, sheet, rules.book.moves["Run it"], 1)
    with_things = {row.label: row.odds["Through"] for row in rows if "Push" not in row.label}
    assert with_things == {"As it stands": Fraction(1, 6), "With Lantern": Fraction(2, 6)}


def test_comments_the_openings_secret_and_a_hidden_foe_reach_only_the_gm(server):
    table = salt_run(server)
    table.move("GM", "quick_start")
    gms, players = (table.get(seat, "/export").text for seat in ("GM", "Ann"))
    assert [word in gms for word in ("Fog on", "ferryman", "Exciseman")] == [True] * 3
    assert [word in players for word in ("Fog on", "ferryman", "Exciseman")] == [True, False, False]


@pytest.mark.parametrize("mark", ["%%a spy%%", "(GM: a spy)", "||a spy||"])
@pytest.mark.parametrize("where", ["You land it.", "say what is at stake."])
def test_a_secret_that_players_would_read_is_a_fault(mark, where):
    marked = SALT.replace(where, f"{where} {mark}")
    ((line, cause),) = problems_of(marked)
    assert mark in marked.split("\n")[line - 1]
    assert "a spy” is marked as secret, but players would read it" in cause


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Mags = { Row = 1 }", 'Mags = { Row = 1, notes = "Nosy. (GM: a clone)" }'),
        ("[characters]", '[tables."GM only"]\nrows = ["He lies", "He runs"]\n[characters]'),
    ],
)
def test_so_is_one_on_a_ready_made_or_in_the_name_of_an_open_table(was, now):
    (problem,) = problems_of(SALT.replace(was, now))
    assert "is marked as secret, but players would read it" in problem.cause


def test_the_editor_says_that_a_hidden_foes_kind_is_in_the_rules():
    text = (
        SALT.replace("Row = 3, hidden", 'kind = "Wight", hidden') + "[kinds.Wight.resources.Cold]"
    )
    assert "everyone can read the rules" in str(findings_of(text).warnings)


def test_a_later_quick_start_brings_a_new_foe_and_does_not_tell_the_opening_again(server):
    table = salt_run(server)
    table.move("GM", "quick_start")
    table.move("GM", "rulebook", rulebook=f"{SALT}Hound = {{ Row = 2 }}")
    table.move("GM", "quick_start")
    story = table.get("Ann", "/transcript").text
    assert (story.count("Fog on the marsh"), "Hound" in story) == (1, True)


def test_a_comment_in_an_options_steps_is_not_in_the_players_copy():
    rest = '[moves.Rest]\nask.How.options.Sleep = "nerve += 1 # he robs them"\n'
    public = Rules(SALT + rest).public_text()
    assert ("nerve += 1" in public, "robs" in public) == (True, False)


def test_the_rules_page_does_not_say_where_the_gms_secret_resource_starts():
    page = rules_page(Rules(SALT + '[gm.resources.Doom]\nstart = 77\nseen_by = "gm"').book)
    assert ("Doom" in page, "77" in page) == (True, False)


def test_the_rules_page_gives_each_limit():
    page = rules_page(Rules(SALT).book)
    assert "**Nerve.** It starts at 3 and holds at most 2 + row." in page
    assert "It holds at most 3." in page


def test_a_cards_form_stays_with_its_character_while_play_takes_it_away(server, person):
    table = salt_run(server)
    gm = person(LAPTOP).sits(table, "GM")
    gm.card("Mags", "Edit")
    gm.type("Secret notes", "The informer")
    table.move("Ann", "attempt", name="Run it")
    gm.sees("Run it")
    gm.front.locator(".send").click()
    expect(gm.front.locator(".error").last).to_contain_text("Mags")
    table.move("Ann", "spend")
    expect(gm.page.locator("#story .thread.settled")).to_be_attached()
    gm.send()
    knows = ["informer" in table.get(seat).text for seat in ("Ann", "Cy")]
    assert knows == [True, False]


def rename(table, seat, was, name):
    table.move(seat, "edit", name=was, sheet={"name": name, "ratings": {"Row": 1}})


def test_a_cards_form_follows_its_character_and_not_its_name(server, person):
    table = salt_run(server)
    gm = person(LAPTOP).sits(table, "GM")
    gm.card("Mags", "Edit")
    gm.type("Secret notes", "The informer")
    rename(table, "Ann", "Mags", "Reed")
    rename(table, "Cy", "Tobin", "Mags")
    gm.sees("Edit: Reed", "#sheet")
    gm.send()
    assert ["informer" in table.get(seat).text for seat in ("Ann", "Cy")] == [True, False]

    gm.card("Reed", "Retire")
    table.move("Ann", "retire", name="Reed")
    rename(table, "Cy", "Mags", "Reed")
    gm.sees("Someone else is called Reed", "#trouble")
    expect(gm.page.locator("#sheet")).to_be_hidden()


def test_two_who_type_in_one_box_of_a_sheet_both_keep_their_words(server, person):
    table = salt_run(server)
    ann = person(LAPTOP).sits(table, "Ann")
    ann.card("Mags", "Edit")
    ann.type("Secret notes", "Owes the miller.")
    sheet = {"name": "Mags", "ratings": {"Row": 1}, "secret_notes": "Is watched."}
    table.move("GM", "edit", name="Mags", sheet=sheet)
    ann.sees("Play has just changed “Secret notes”", "#sheet")
    ann.send()
    assert r"Owes the miller.\nIs watched." in table.get("GM").text
