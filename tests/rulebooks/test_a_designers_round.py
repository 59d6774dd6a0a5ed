"""Change it, try it, hand it to friends, and hear back."""

import re

import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect

from stakes.rulebook.house_rules import EXAMPLES, example

FIRST = (
    example("close-calls")
    + """
# The butler did it.
[foes."The butler"]
secret_notes = "Guilty"
"""
)


def test_two_rounds(serve, person):
    server = serve("--public-url", "http://localhost")
    designer, stranger = person(LAPTOP), person(PHONE)
    page = designer.page
    page.goto(f"{server.url}/operator#{server.key}")
    page.get_by_text("Write a rulebook").click()
    designer.type("The rulebook", FIRST)
    designer.tap("Playtest")
    expect(page).to_have_url(re.compile("ticket"))
    first_result = page.url
    designer.sees("of the time, and loses", "#findings")
    findings = page.locator("#findings").text_content()
    designer.look("playtest-of-a-rulebook")

    page.goto(f"{server.url}/rulebooks?title=Close+Calls")
    designer.type("The rulebook", FIRST.replace("value = 10", "value = 9"))
    designer.type("What changed?", "Kinder")
    designer.tap("Save")
    designer.sees("Saved as version 2", "#status")
    designer.look("editor-saved")
    page.get_by_text("Versions and link").click()
    designer.sees("2. Kinder", "#versions")
    designer.sees("value = 9", "#changes")
    designer.sees(
        re.compile("the chance of .* goes from.*version 2: “rolls that win” rises"), "#findings"
    )
    designer.tap("Make a link")
    link = server.url + page.locator("#link").input_value().removeprefix("http://localhost")
    designer.sees("rises", "#findings")
    designer.look("versions")

    stranger.page.goto(first_result)
    stranger.sees(findings, "#findings")
    stranger.sees("Close Calls, version 1.", "main")
    stranger.page.goto(link)
    stranger.look("handed-out")
    every_part = [
        server.http.get(f"{link}?show={part}").text for part in ("rules", "sheets", "file")
    ]
    assert ("value = 9" in every_part[-1], "butler" in "".join(every_part)) == (True, False)
    designer.tap("Withdraw the link")
    designer.sees("Make a link", "main")
    assert server.http.get(link).status_code == 404


@pytest.mark.parametrize("game", ["starflower", "personae", "sealed", "rulebook"])
def test_the_designer_hears_back_with_no_story_and_no_names(server, person, game):
    table = server.table(game, "Mara", "Ann", "Bo")
    if game != "sealed":
        table.move("Mara", "quick_start")
    table.move("Ann", "say", text="The bridge burns.")
    ann = person(PHONE).sits(table, "Ann")
    table.move("Mara", "ask_feedback")
    ann.sees("How was game session 1?")
    ann.tap("Say how it went")
    ann.sees("It is unsigned.", "#sheet")
    ann.type("What did you like?", "The <b>pace</b>")
    ann.look("feedback")
    ann.send()
    ann.sees("Someone has said how it went.")
    report = server.http.get(f"/t/{table.id}/report", headers=table.auth("Mara")).text
    assert "The &lt;b&gt;pace" in report
    assert "Nobody used" in report
    assert not re.search("Mara|Ann|bridge|Test", report, re.IGNORECASE)
    assert server.http.get(f"/t/{table.id}/report", headers=table.auth("Bo")).status_code == 403
    stored = server.http.get(
        f"/operator/tables/{table.id}", headers={"Authorization": f"Bearer {server.key}"}
    )
    assert stored.json()["entries"][-1].keys() == {"at", "events"}


def test_every_shipped_game_prints_its_moves_and_each_sheet_on_a_page(server, person):
    reader, too_long = person(LAPTOP), []
    for name in EXAMPLES:
        for part in ("moves", "sheets"):
            reader.page.goto(f"{server.url}/rules/{name}?show={part}")
            reader.look(f"{name}-{part}")
            for paper in ("A4", "Letter"):
                pages = len(re.findall(rb"/Type /Page\b", reader.page.pdf(format=paper)))
                too_long += [(name, part, paper, pages)] * (
                    pages != max(1, reader.page.locator(".card").count())
                )
    assert too_long == []
