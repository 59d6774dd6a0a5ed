"""A player builds from the shelf on a phone, and then uses what they built."""

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect


def from_the_shelf(person, part, name):
    person.tap(f"From the shelf, for {part}")
    person.look(f"shelf-{part}")
    person.tap(name)


def test_build_from_the_shelf_pick_a_lock_heal_and_partly_succeed(server, person):
    table = server.table(
        "personae", "Mara", "Red", "Blue", dice="typed", rules={"degrees": "next_die"}
    )
    gm, red = person(LAPTOP).sits(table, "Mara"), person(PHONE).sits(table, "Red")
    table.move("Blue", "pick", name="Pike")
    table.move("Mara", "identity", name="Ogre", attributes={"stature": 3})

    def throw(mine, theirs):
        table.move("Mara", "answer")
        table.move("Red", "faces", faces=mine)
        table.move("Mara", "faces", faces=theirs)

    red.tap("Make a character")
    red.type("Name", "Ash")
    for attribute in ("Stature", "Competence", "Resolve", "Cunning"):
        red.type(attribute, 2)
    red.tap("Add to Skills")
    red.page.keyboard.type("Axe\n")
    red.front.get_by_label("Attribute", exact=True).select_option(label="Stature")
    red.type("Dice", 3)
    red.sees("with Axe. This raises your hits per turn from", "[data-name=enhancements] .shelf")
    from_the_shelf(red, "Enhancements", "A flurry")
    red.type("Name", "Backswing")
    red.type("In your own words", "The axe comes back by itself.")
    from_the_shelf(red, "Enhancements", "Mail")
    red.sees("Mail raises your chance to Defend from", "[data-name=enhancements] .remarks")
    red.look("built")
    from_the_shelf(red, "Preternae", "A healing touch")
    red.send()
    red.tap("Cast")
    red.sees("The axe comes back by itself.", "#cards")
    red.look("trait-sheet")
    red.page.go_back()

    gm.menu("Make an identity")
    gm.type("Name", "Strongbox")
    gm.front.get_by_label("Minor").check()
    gm.tap("An obstacle")
    gm.type("Stature", 0)
    gm.look("obstacle")
    gm.send()
    red.tap("Challenge Strongbox")
    red.tap("Explore")
    red.send()
    throw([8, 5], [2, 1])
    red.look("lock")
    red.sees("Strongbox is overcome")
    red.sees("Nonviolent", "#top")

    red.tap("Challenge Ogre")
    red.tap("Attack")
    expect(red.front.get_by_label("Backswing")).to_be_checked()
    red.look("follow-up-form")
    red.send()
    throw([9, 7, 2], [5, 4])
    red.sees("The axe comes back by itself.")
    assert table.get("Mara").json()["state"]["identities"]["Ogre"]["hits"] == 2

    table.move(
        "Mara",
        "challenge",
        actor="Ogre",
        against="Ash",
        kind="attack",
        what="Swipes.",
        attribute="stature",
        modifier=-3,
    )
    expect(red.page.locator("#now").get_by_label("Mail")).to_be_checked()
    red.look("armour")
    red.tap("Answer as Ash", "#now")
    table.move("Mara", "faces", faces=[1])
    table.move("Red", "faces", faces=[5, 5])

    table.move("Mara", "correct", identity="Pike", hits=1)
    red.tap("Heal")
    red.tap("Pike")
    red.look("heal")
    red.send()
    gm.sees("Ash heals Pike with A healing touch.")
    assert table.get("Mara").json()["state"]["identities"]["Pike"]["hits"] == 0

    red.tap("Challenge Ogre")
    red.send()
    throw([9, 1, 1], [5, 4])
    expect(red.page.locator(".settled .gist").last).to_contain_text("partly succeeds")
    red.page.locator(".settled").last.click()
    red.sees("The chorus names the cost.")
    red.look("partial")
    gm.look("partial")
