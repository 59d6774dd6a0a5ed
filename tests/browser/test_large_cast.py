"""A page is sent only some of a large cast, and must lose nothing by it."""

import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import court


def extras(how_many, **more):
    return [{"name": f"Extra {n}", **more} for n in range(how_many)]


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_any_card_can_be_found_and_its_forms_are_whole(server, person, device):
    table = court(server)
    last = {"name": "Extra", "qualities": ["Sly"]}
    table.move("GM", "import", sheets=[*extras(300, qualities=["Sly"]), last])
    red = person(device).sits(table, "Red", "Extra")
    cards = red.page.locator(".card h2")
    if device is PHONE:
        red.tap("Cast")
    red.tap("Show more")
    expect(cards).to_have_count(48)
    red.page.locator("#more-cards").scroll_into_view_if_needed()
    red.look("large-cast")
    red.type("Find in the cast", "extra")
    expect(cards).to_have_count(24)
    expect(cards.first).to_have_text("Extra")
    red.type("Find in the cast", "extra 299")
    expect(cards).to_have_count(1)
    red.card("Extra 299", "Compel")
    red.type("What does it drive them to do?", "Slip away.")
    red.look("large-cast-form")
    red.send()
    assert table.move("GM", "accept")["state"]["last"]["outcome"] == "accepted"


def test_an_open_form_follows_a_card_that_is_pushed_out_of_view(server, person):
    table, name = server.table("personae", "GM", "Red", rules={"creation": "free"}), "🐉" * 200
    table.move("GM", "import", sheets=[*extras(23), {"name": name}, {"name": "Last"}])
    gm = person(LAPTOP).sits(table, "GM", "Extra")
    gm.card(name, "Correct")
    table.move("Red", "import", sheets=[{"name": "Latecomer"}])
    gm.sees("Latecomer", "#cards")
    table.move("GM", "correct", identity=name, hits=2)
    expect(gm.front.get_by_label("Hits", exact=True)).to_have_value("2")


def test_an_open_form_keeps_up_as_its_options_grow_many(server, person):
    table = court(server)
    red = person(PHONE).sits(table, "Red")
    red.tap("Challenge")
    table.move("GM", "import", sheets=extras(200))
    red.sees("Extra 199", "dialog[open]")
