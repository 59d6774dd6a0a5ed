import csv
from pathlib import Path
from xml.etree import ElementTree

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect

DUELLIST = Path(__file__).parents[2] / "examples" / "sheets" / "duellist.toml"


def ask(designer, game, question):
    designer.tap(game, "#games")
    designer.tap(question, "#questions")


def saved(designer, kind):
    with designer.page.expect_download() as download:
        designer.page.get_by_text(f"Download {kind}").first.click()
    return download.value.path().read_text(encoding="utf-8-sig")


def test_a_designer_at_the_lab(server, person):
    designer = person(PHONE, color_scheme="dark")
    page = designer.page
    page.goto(server.url)
    page.get_by_text("Open the lab").click()
    designer.sees("What would you like to know?", "#every-question")
    designer.look("lab-start")
    designer.tap("How likely is a roll?")
    designer.sees("It comes to 10.50 on average, and from 6 to 15", "#findings")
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
    expect(page.get_by_role("row", name="15 9.26% 23.15% 0%")).to_be_visible()

    designer.tap("Blades in the Dark")
    designer.sees("size = 37.41%34.72%", "#exhibits")
    designer.look("lab-gallery")
    page.locator("#values textarea").fill("2d6")
    designer.sees("7.00 on average", "#findings")
    designer.tap("Risk")
    designer.sees("Armies that the defender loses: 1.08 on average", "#findings")

    ask(designer, "The Starflower Throne", "What should two equals bid?")
    designer.sees("72.59", "#figures")
    designer.look("lab-solve")

    ask(designer, "Personae", "What are the odds?")
    designer.sees("succeeds 48.26% of the time", "#findings")
    designer.tap("+ Compare other house rules")
    page.get_by_label("Ties", exact=True).last.select_option(label="actor")
    designer.sees("ties=actor", "#figures")
    designer.look("lab-odds")
    assert ["The actor succeeds", "48.26%"] in (
        row[:2] for row in csv.reader(saved(designer, "the figures").splitlines())
    )

    designer.tap("A die or a point?")
    expect(page.locator("#pictures rect")).to_have_count(500)  # both sets of rules, and the change
    designer.look("lab-grid")

    designer.tap("Who wins a duel?")
    page.get_by_label("Attacks second, from a file").set_input_files(DUELLIST)
    designer.sees("Brannoch beats Duellist", "#findings")
    designer.tap("At most")
    designer.sees("at most", "#pictures")
    designer.look("lab-duel")
    friend = person(PHONE)
    friend.page.goto(page.url)
    expect(friend.page.locator("#answer")).to_have_text(page.locator("#answer").text_content())


def test_a_rule_is_playtested_saved_and_taken_to_a_table(own_server, person):
    designer = person(PHONE)
    page = designer.page
    page.goto(f"{own_server.url}/lab#{{}}")
    designer.tap("Personae")
    designer.type("Sessions", 10)
    page.get_by_label("Party", exact=True).select_option("Pike")
    page.get_by_label("Foes, from a file").set_input_files(DUELLIST.with_name("foes.csv"))
    designer.sees("The party, and how each attacks: Pike (Knives, Between the ribs).", "#notes")
    designer.look("lab-fights")

    designer.tap("The Starflower Throne")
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
    page.goto(f"{own_server.url}/lab#{{}}")
    ask(designer, "The Starflower Throne", "What should two equals bid?")
    designer.tap("+ Deep purses")
    designer.sees("Deep purses", "#figures")
    designer.tap("Start a table with these")
    designer.sees("Host opens the table")
    expect(page.get_by_role("img", name="12 points")).to_be_visible()
    designer.sees("House rules in play. Starting points: 12.")


def test_a_rule_is_varied_and_the_games_are_compared(server, person):
    designer = person(PHONE)
    designer.page.goto(f"{server.url}/lab#{{}}")
    designer.tap("The Starflower Throne")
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
    designer.page.goto(f"{server.url}/lab#{{}}")
    designer.sees("12.24", "#figures")
    designer.tap("The Starflower Throne")
    with designer.page.expect_request(lambda it: "1000000" in (it.post_data or "")):
        designer.type("Sessions", 1_000_000)
    with designer.page.expect_event("requestfailed", lambda it: "1000000" in it.post_data):
        ask(designer, "Personae", "What are the odds?")
    designer.sees("succeeds 48.26% of the time", "#findings")


def test_a_search_is_asked_for_taken_to_a_table_and_read_without_the_key(own_server, person):
    designer, reader = person(LAPTOP), person(PHONE, extra_http_headers={"via": "1.1 proxy"})
    page = designer.page
    page.goto(f"{own_server.url}/lab#{{}}")
    ask(designer, "The Starflower Throne", "What breaks it?")
    designer.tap("Find out")
    designer.sees("Trying ways to play alone", "#searching")
    designer.look("lab-searching")
    designer.tap("Stop")
    designer.tap("What would mend it?")
    designer.type("Sessions", 60)
    designer.type("Bots", "fair")
    designer.type("This", "3")
    designer.tap("Find out")
    designer.sees("Write 3% or 0.03", "#problems")
    designer.type("This", "4%")
    designer.tap("Find out")
    designer.sees("which meets your aim of under 4.0%", "#findings")
    designer.look("lab-tune")

    reader.page.goto(page.url)
    reader.sees(page.locator("#findings").text_content(), "#findings")
    expect(reader.page.get_by_label("Sessions", exact=True)).to_be_disabled()
    reader.look("lab-reading")
    reader.page.goto(page.url.replace("fair", "bully"))
    reader.sees("needs the operator’s key", "#problems")

    page.locator("#recommended button").click()
    designer.sees("House rules in play.")


def test_a_fair_fight_is_found_and_named_rules_open_a_table(server, person):
    designer = person(PHONE)
    designer.page.goto(f"{server.url}/lab#{{}}")
    ask(designer, "Personae", "How many foes are fair?")
    designer.page.get_by_label("Party", exact=True).select_option("Pike")
    designer.look("lab-balance-asking")
    designer.tap("Find out")
    designer.sees("Pike is likeliest to fall", "#findings")
    designer.look("lab-balance")
    designer.page.goto(server.url)
    designer.tap("Start a table of Personae")
    designer.type("Your name", "Mara")
    designer.tap("Mended, with d20s")
    designer.look("opening-rule-sets")
    designer.tap("Open the table")
    designer.sees("Die: 20. Effect cap: 1.")
