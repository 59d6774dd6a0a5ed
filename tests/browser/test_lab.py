import csv
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect

DUELLIST = Path(__file__).parents[2] / "examples" / "sheets" / "duellist.toml"


def saved(designer, kind):
    with designer.page.expect_download() as download:
        designer.page.get_by_text(f"Download {kind}").first.click()
    return download.value.path().read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_designer_at_the_lab(server, person, device):
    designer = person(device, color_scheme="dark" if device is PHONE else "light")
    page = designer.page
    page.goto(server.url)
    page.get_by_text("Open the lab").click()
    designer.sees("12.24", "#figures")
    designer.look("lab-dice")

    designer.tap("Add to Dice")
    page.keyboard.type("-1d4+")
    designer.sees("At letter 6", "#problems")
    expect(page.locator("polyline")).to_have_count(2)
    page.keyboard.type("12")
    expect(page.locator("polyline")).to_have_count(3)
    designer.tap("At least")
    designer.sees("the chance of at least this", "#pictures")
    assert ["'-1d4+12", "9", "0.25", "0.75", "0.5"] in csv.reader(
        saved(designer, "CSV").splitlines()
    )
    assert len(ElementTree.fromstring(saved(designer, "SVG")).findall("{*}polyline")) == 3

    designer.tap("Every result, as a table")
    expect(page.get_by_role("row", name="15 9.26% 23.15% –")).to_be_visible()

    designer.tap("Best play")
    designer.sees("72.59", "#figures")
    designer.look("lab-solve")

    designer.tap("One challenge")
    designer.sees("succeeds 48.26% of the time", "#findings")
    designer.tap("+ Compare other house rules")
    page.get_by_label("Ties", exact=True).last.select_option(label="actor")
    designer.sees("ties=actor", "#figures")
    designer.look("lab-odds")

    designer.tap("Every matchup")
    expect(page.locator("#pictures rect")).to_have_count(500)  # both sets of rules, and the change
    designer.look("lab-grid")

    designer.tap("A whole fight")
    page.get_by_label("Attacks second, from a file").set_input_files(DUELLIST)
    designer.sees("Brannoch beats Duellist", "#findings")
    designer.tap("At most")
    designer.sees("at most", "#pictures")
    designer.look("lab-duel")
    friend = person(device)
    friend.page.goto(page.url)
    expect(friend.page.locator("#answer")).to_have_text(page.locator("#answer").text_content())


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_rule_is_playtested_saved_and_taken_to_a_table(own_server, person, device):
    designer = person(device)
    page = designer.page
    page.goto(f"{own_server.url}/lab")
    designer.tap("Personae: Playtest")
    designer.type("Sessions", 10)
    page.get_by_label("Party", exact=True).select_option("Pike")
    page.get_by_label("Foes, from a file").set_input_files(DUELLIST.with_name("foes.csv"))
    designer.sees("The party, and how each attacks: Pike (Knives, Between the ribs).", "#notes")
    designer.look("lab-fights")

    designer.tap("The Starflower Throne: Playtest")
    designer.type("Sessions", 100)
    designer.tap("+ Compare other house rules")
    designer.type("Starting points", 12)
    designer.type("A name for these rules", "Deep purses")
    designer.tap("Save")
    designer.sees("Deep purses: “won by", "#findings")
    expect(page.locator("#pictures polyline")).to_have_count(2)
    designer.look("lab-playtest")
    page.locator("#pictures").scroll_into_view_if_needed()
    designer.look("lab-playtest-charts")

    own_server.restart()
    page.goto(f"{own_server.url}/lab")
    designer.tap("The Starflower Throne: Best play")
    designer.tap("+ Deep purses")
    designer.sees("Deep purses", "#figures")
    page.once("dialog", lambda asking: asking.accept("Mara"))
    designer.tap("Start a table with these")
    designer.sees("Mara opens the table")
    expect(page.get_by_role("img", name="12 points")).to_be_visible()
    designer.sees("House rules in play. Starting points: 12.")


def test_a_rule_is_varied_and_the_games_are_compared(server, person):
    designer = person(PHONE)
    designer.page.goto(f"{server.url}/lab")
    designer.tap("The Starflower Throne: Playtest")
    designer.type("Sessions", 40)
    designer.type("Vary", "Starting points=2,14")
    designer.sees("starting_points=14: “won by", "#findings")
    designer.type("Vary", "")
    designer.tap("Compare with the other games of points, and a coin")
    designer.sees("A coin: “won by who cares more” falls", "#findings")
    designer.tap("See the answer ↓")
    designer.look("lab-all-games")


def test_a_long_question_gives_way_to_the_next(server, person):
    designer = person(LAPTOP)
    designer.page.goto(f"{server.url}/lab")
    designer.sees("12.24", "#figures")
    designer.tap("The Starflower Throne: Playtest")
    with designer.page.expect_request(lambda it: "1000000" in (it.post_data or "")):
        designer.type("Sessions", 1_000_000)
    with designer.page.expect_event("requestfailed", lambda it: "1000000" in it.post_data):
        designer.tap("One challenge")
    designer.sees("succeeds 48.26% of the time", "#findings")
