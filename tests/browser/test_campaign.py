import csv
import json
import re
from pathlib import Path

import openpyxl
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect

FOES = Path(__file__).parents[2] / "examples" / "sheets" / "foes.csv"


def test_build_import_fight_and_advance(server, person, tmp_path):
    table = server.table("personae", "Mara", "Red", dice="typed")
    gm, red = person(LAPTOP).sits(table, "Mara"), person(PHONE).sits(table, "Red")

    red.tap("Make a character")
    red.type("Name", "Warden")
    red.sees("4 of 10 points left", "#sheet")
    red.type("Stature", 5)
    red.sees("Stature 5 is too far above", "[data-name=attributes] .remarks")
    red.look("builder-attributes")
    for attribute in ("Stature", "Competence", "Prowess", "Cunning"):
        red.type(attribute, 2)
    red.sees("Equal scores leave you a choice", "#sheet")
    for attribute in ("Stature", "Cunning", "Prowess", "Competence", "Knowledge", "Resolve"):
        red.front.get_by_role("checkbox", name=attribute).check()
    red.sees("First: Stature and Cunning.", "#sheet")
    red.look("builder-priorities")
    red.tap("Add to Skills")
    red.page.keyboard.type("Strike\n")
    red.sees("1 of 2 skills left", "[data-name=skills] .remarks")
    red.front.get_by_label("Attribute", exact=True).select_option(label="Stature")
    red.type("Dice", 4)
    red.sees("above your threshold of 3", "[data-name=skills] .remarks")
    red.tap("Make a character")
    red.sees("Strike is rated 4", "#sheet .error")
    red.look("builder-skills")
    red.type("Dice", 3)
    red.tap("Add to Enhancements")
    red.page.keyboard.type("Brutal")
    red.front.get_by_label("Effect").select_option(label="Adds hits")
    red.sees("1 of 2 points left, from Cunning", "[data-name=enhancements] .remarks")
    red.look("builder-traits")
    red.send()

    book = openpyxl.Workbook()
    for row in [["Harbour foes"], [], *csv.reader(FOES.read_text(encoding="utf-8").splitlines())]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(tmp_path / "foes.xlsx")
    book.active["G5"] = "huge"
    book.save(tmp_path / "faulty.xlsx")
    gm.tap("Import from a file")
    gm.front.get_by_label("A file of sheets").set_input_files(tmp_path / "faulty.xlsx")
    gm.sees("Row 5, column G (“STA”): this must be a whole number", "#sheet")
    gm.look("import-faulty")
    gm.front.get_by_label("A file of sheets").set_input_files(tmp_path / "foes.xlsx")
    gm.sees("Captain Désirée", "#sheet .roster")
    gm.tap("Show all")
    gm.send()
    gm.card("Deckhand", "Copy")
    gm.send()

    red.tap("Challenge Deckhand 2")
    red.type("What do you do?", "Sweeps the deck")
    red.tap("Others…")
    for name in ("Lookout", "Ship’s dog", "Hobb, the mate", "Storm-caller", "Captain Désirée"):
        red.tap(name)
    red.tap("Attack")
    red.sees("with Strike and Brutal", "#sheet")
    red.send()
    gm.sees("Answer as Lookout")
    gm.look("six-foes")
    gm.tap("Answer for all 6")
    red.type("Throw 3 dice (d10)", "9 5 1")
    red.tap("These are my dice")
    gm.sees("Deckhand 2 rolls", "#now")
    for faces in ([2, 1], [10, 10], [10, 9], [3, 1], [10, 9], [10, 9]):
        table.move("Mara", "faces", faces=faces)
    red.sees("Deckhand 2 is negated.")
    red.sees("Warden earns 1 development point")
    expect(gm.page.locator(".figures li")).to_have_count(7)
    expect(gm.page.locator(".figures .out")).to_contain_text(
        ["Deckhand 2", "Lookout", "Ship’s dog"]
    )
    red.look("six-foes")
    gm.look("six-foes-after")

    # What the chorus has not touched follows the game, so that saving puts nothing back.
    gm.card("Warden", "Correct")
    expect(gm.front.get_by_label("Development points", exact=True)).to_have_value("3")
    gm.type("Hits", 1)
    red.tap("Develop Warden")
    red.look("develop")
    red.tap("Unlock a skill")
    red.type("Name", "Swim")
    red.front.get_by_label("Stature").check()
    red.send()
    red.sees("Warden grows, at no cost.")
    red.tap("Develop Warden")
    red.tap("Gain 1 vitality")
    red.send()
    red.sees("Warden spends a development point")
    expect(gm.front.get_by_label("Development points", exact=True)).to_have_value("2")
    gm.send()
    warden = table.get("Red").json()["state"]["identities"]["Warden"]
    assert (warden["hits"], warden["development"], warden["sheet"]["skills"][1]["rating"]) == (
        1,
        2,
        2,
    )

    gm.sees("First Stature and Cunning", "#cards")
    with red.page.expect_download() as download:
        red.card("Warden", "Save")
    assert json.loads(download.value.path().read_text()) == warden["sheet"]
    red.card("Warden", "Edit")
    red.type("Who are they?", "Holds the bridge.")
    red.front.get_by_label("Dice").first.focus()
    table.move("Red", "advance", identity="Warden", upgrade="rating", trait="Swim")
    expect(red.front.get_by_label("Dice", exact=True).last).to_have_value("3")
    red.send()
    warden["sheet"]["skills"][1]["rating"] = 3
    edited = table.get("Red").json()["state"]["identities"]["Warden"]["sheet"]
    assert edited == warden["sheet"] | {"notes": "Holds the bridge."}


def test_a_veterans_sheet_prints_on_one_page(server, person):
    table = server.table("personae")

    def eight(kind, **each):
        return [{"name": f"A rather long {kind} {n}", **each} for n in range(8)]

    table.move(
        "GM",
        "identity",
        name="Veteran",
        notes="She has been everywhere, and will tell you so. " * 12,
        attributes={"stature": 5},
        priorities=["sta", "com", "pro", "cng", "res", "kno"],
        skills=eight("skill", rating=4, attribute="stature"),
        enhancements=eight("enhancement", effect="force_reroll", superior=True, skill="Defend"),
        preternae=eight("preternae", hits=2, duration="independent"),
        spheres=eight("sphere"),
    )
    for device in (PHONE, LAPTOP):
        gm = person(device).sits(table, "GM")
        with gm.page.expect_popup() as popup:
            gm.card("Veteran", "Print")
        gm.page = popup.value
        gm.sees("A rather long sphere 7", "main")
        gm.sees("Hindrance Knowledge", "main")
        gm.look("sheet")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", gm.page.pdf(format=paper))) == 1
