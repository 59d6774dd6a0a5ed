"""One designer's game, with a shop, gear, secrets and a hidden foe, from the lab to the table."""

import pytest
from browsing import LAPTOP
from playwright.sync_api import expect
from rulebook_table import chances

from stakes.rulebook import Rulebook
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.checking import findings_of, problems_of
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


def all_that_is_sent(table, seat):
    pages = (f"/t/{table.id}/rules?show={part}" for part in ("rules", "moves", "sheets", "file"))
    answers = [table.server.http.get(page, headers=table.auth(seat)) for page in pages]
    answers += [table.get(seat, tail) for tail in ("", "/log", "/export", "/transcript")]
    return "".join(answer.raise_for_status().text for answer in answers)


def salt_run(server, rulebook=SALT):
    table = server.table("rulebook", "GM", "Ann", "Cy", rulebook=rulebook)
    table.move("Ann", "pick", name="Mags")
    table.move("Cy", "pick", name="Tobin")
    return table


@pytest.mark.parametrize("skiff", ['"Skiff"', '"Punt" with bonus = 3'])
def test_bots_use_the_gear_that_helps_most(skiff):
    game, rules = Rulebook(), Rules(SALT.replace('gear "Skiff"', f"gear {skiff}"))
    tally = game.playtest().tally(game, rules, range(100))
    assert tally["wins"] / tally["rolls"] == pytest.approx(4 / 6, abs=0.03)


def test_bots_use_as_many_things_as_they_may():
    text = SALT.replace("optional = true", "optional = true, several = 3")
    game, rules = Rulebook(), Rules(text.replace("tool.bonus", "sum(tool, bonus)"))
    tally = game.playtest().tally(game, rules, range(100))
    assert tally["wins"] / tally["rolls"] == pytest.approx(5 / 6, abs=0.03)


def test_the_odds_have_a_row_for_each_thing_that_changes_them():
    rules = Rules(SALT)
    rows = odds.rows_of(rules, rules.book.characters[0], rules.book.moves["Run it"], 1)
    with_things = {row.label: row.odds["Through"] for row in rows if "Push" not in row.label}
    assert with_things == chances(("As it stands", "With Lantern", "With Skiff"), "1/6 2/6 4/6")


def test_comments_the_openings_secret_and_a_hidden_foe_reach_only_the_gm(server):
    table = salt_run(server)
    table.move("GM", "quick_start")
    gms, players = (table.get(seat, "/export").text for seat in ("GM", "Ann"))
    assert [word in gms for word in ("Fog on", "ferryman", "Exciseman")] == [True] * 3
    assert [word in players for word in ("Fog on", "ferryman", "Exciseman")] == [True, False, False]


@pytest.mark.parametrize("mark", ["%%a spy%%", "(GM: a spy)", "||a spy||", "GM: a spy"])
def test_a_secret_part_of_a_moves_words_goes_to_the_gm_alone(server, mark):
    marked = SALT.replace('about = "GM: say what is at stake."', f'about = "By night. {mark}"')
    marked = marked.replace(
        "[moves.Outfit]",
        f"""[moves.Pry]
text = "A letter. {mark.replace("spy", "forger of {row}")}"
do = 'whisper "It is warm"; draw Finds; nerve = 0'
also.Always = {{ when = "1", text = "Dust. {mark.replace("spy", "mole")}" }}
[tables.Finds]
rows = ["A key. {mark.replace("spy", "trap")}"]
[moves.Outfit]""",
    ).replace("start = 3", f'start = 3\nat_zero = "Shaken. {mark.replace("spy", "curse")}"')
    table = salt_run(server, marked)
    table.move("Ann", "attempt", name="Pry")
    told = ("a forger of 1", "a mole", "a trap", "a curse")
    story = table.get("GM", "/transcript?secrets=true").text
    assert [words for words in told if words not in story] == []
    assert all(words in table.get("Cy", "/transcript").text for words in ("A key", "Shaken"))
    assert ["a spy" in table.get(seat).text for seat in ("GM", "Cy")] == [False, False]
    for secret in ("spy", "forger", "mole", "a trap", "curse", "warm"):
        assert secret in table.get("GM", "/export").text
        assert secret not in all_that_is_sent(table, "Cy")


@pytest.mark.parametrize("mark", ["%%a spy%%", "(GM: a spy)", "||a spy||", "GM: a spy"])
@pytest.mark.parametrize("key", ["in_words = '{}'", "do = '''say \"{}\" '''"])
def test_a_secret_that_players_would_read_is_a_fault(mark, key):
    marked = SALT.replace("ask.Tool", f"{key.format(f'Hm. {mark}')}\nask.Tool")
    ((line, cause),) = problems_of(marked)
    assert mark in marked.split("\n")[line - 1]
    assert "a spy" in cause and "is marked as secret, but players would read it" in cause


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


WIGHT = f"""{SALT}Drowned = {{ kind = "Wight", hidden = true }}
Stalker = {{ kind = "Lurker", hidden = true }}
[kinds.Lurker.resources.Hunger]
[kinds.Wight.resources.Chill]
[moves.Drag]
by = "Wight"
ask.Struggle = {{ who = "opponent", options = ["Kick", "Sink"] }}
do = "chill += 1"
"""


def test_players_learn_a_hidden_foes_kind_and_moves_when_it_enters(server):
    table = salt_run(server, WIGHT)
    table.move("GM", "quick_start")

    def known():
        return [word in all_that_is_sent(table, "Ann") for word in ("Wight", "Drag", "Lurker")]

    assert known() == [False] * 3
    table.move("GM", "attempt", name="Drag", choices={"who": "Drowned", "against": "Mags"})
    assert known() == [True, True, False]
    view = table.move("Ann", "answer", choices={"struggle": "Kick"})
    assert view["state"]["characters"]["Drowned"]["resources"]["Chill"] == 1
    table.move("GM", "rulebook", rulebook=f"{WIGHT}[moves.Wait]\ntext = 'Dawn.'")
    assert "Chill" in table.get("Ann").text and known() == [True, True, False]
    table.move("GM", "reveal", name="Stalker")
    assert known() == [True] * 3


def test_the_editor_says_when_an_open_move_gives_a_hidden_kind_away():
    assert "hidden kind" not in str(findings_of(WIGHT).warnings)
    text = f"{WIGHT}[moves.Burn]\ndo = 'their_chill -= 1'"
    (cause,) = (cause for _, cause in findings_of(text).warnings if "hidden kind" in cause)
    assert "“Wight”, though not a foe’s numbers, since open moves name Chill" in cause
    assert [word in Rules(text).public_text() for word in ("Drag", "Lurker")] == [False, False]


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


DOOM = f"""{SALT}[table.resources.Doom]
start = 7777
max = 8888
seen_by = "gm"
at_max = "The tide turns."
"""


def test_players_never_learn_where_a_secret_resource_starts_or_ends(server):
    table = salt_run(server, DOOM)
    sent = all_that_is_sent(table, "Ann")
    assert ("Doom" in sent, "= 7777" in sent, "= 8888" in sent) == (True, False, False)
    assert "7777" in server.http.get(f"/t/{table.id}", headers=table.auth("GM")).text


def test_a_players_button_cannot_turn_on_what_only_the_gm_sees():
    move = '[moves.Flee]\nwhen = "doom > 3"\n'
    assert "Players cannot see Doom" in str(problems_of(DOOM + move))
    assert not problems_of(f'{DOOM}{move}by = "gm"')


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
