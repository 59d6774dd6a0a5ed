"""A GM and two players, one on a phone, play each game from the home page on."""

from browsing import LAPTOP, PHONE
from playwright.sync_api import expect


def gather(server, person, title, *choices):
    gm, red, blue = person(LAPTOP), person(LAPTOP, color_scheme="dark"), person(PHONE)
    link = gm.opens(server, title, "Mara", *choices)
    gm.look(f"{title}-alone")
    red.joins(link, "Red")
    blue.joins(link, "Blue")
    return gm, red, blue


def purse(person, seat):
    return person.page.locator(".seat", has_text=seat).locator(".coins b")


def test_starflower_from_the_guided_setup_to_a_compel(own_server, person):
    gm, red, blue = gather(own_server, person, "The Starflower Throne")
    blue.look("starflower-start")
    red.tap("Make a character")
    red.type("Name", "Duelist")
    red.send()
    gm.tap("Guided setup")
    for writer, question, answer in (
        (gm, "What is the realm known for, beyond its borders?", "Glass, and long grudges."),
        (red, "Why does the throne stand empty?", "The queen named no heir."),
        (blue, "What will befall the realm if nobody takes it soon?", "The fleet will mutiny."),
    ):
        writer.type(question, answer)
        writer.look("starflower-realm")
        expect(writer.page.locator(".answers button").first).to_have_text("Write it down")
        writer.tap("Write it down")
        gm.sees(answer)
    blue.type("Your character’s name", "Spy")
    for player, name, fit, unfit in (
        (red, "Duelist", "Expert swordsman", "Hot-headed"),
        (blue, "them", "Light-footed", "Vain"),
    ):
        player.sees("Each becomes a Quality.", "#now")
        player.type(f"Some think {name} fit for the throne. Why?", fit)
        player.type("Others do not. Why?", unfit)
        player.look("starflower-claim")
        player.tap("Make a claim")
    red.type("How does Duelist differ from Spy?", "Fights in daylight")
    red.tap("Add the divider")
    blue.type("How does Spy differ from Duelist?", "Thinks first")
    blue.tap("Add the divider")
    gm.sees("Everyone has answered", "#now")
    gm.tap("Begin play")
    red.sees("Enter The Regent.")

    red.taps = blue.taps = 0
    red.tap("Challenge Spy")
    red.page.keyboard.type("slips past the door with the will under her cloak")
    red.tap("Expert swordsman")
    red.taps += 1
    red.front.get_by_role("slider").fill("4")
    red.sees("If they accept, it is stopped and you pay 3.", "#sheet")
    red.sees("they pay you up to 4.", "#sheet")
    red.look("starflower-bid")
    red.send()
    assert red.taps == 4

    blue.type("Say something", "You would not da")
    own_server.restart()

    blue.tap("Light-footed", "#now")
    blue.sees("It happens. You pay 3.", "#now")
    blue.look("starflower-answer")
    blue.tap("Reject")
    assert blue.taps == 2
    for each in (gm, red, blue):
        each.sees("Blue rejects. The action goes ahead. Blue pays Red 3 points.")
        expect(purse(each, "Red")).to_have_text("10")
        expect(each.page.locator(".thread")).to_have_count(1)
    expect(blue.page.get_by_label("Say something")).to_have_value("You would not da")

    blue.tap("Compel")
    blue.tap("Duelist")
    blue.tap("Hot-headed")
    blue.type("What does it drive them to do?", "draws steel in front of the whole court")
    blue.look("starflower-compel")
    blue.send()
    red.sees("Dispute", "#now")
    red.look("starflower-compelled")
    red.tap("Pay to refuse")
    gm.sees("Waiting for you", "#top")
    gm.look("starflower-vote")
    gm.tap("Yes, it could")
    blue.sees("Red pays to refuse. Duelist does not do it. Red pays Blue 2 points.")
    expect(purse(blue, "Blue")).to_have_text("6")
    blue.look("starflower-story")
    blue.tap("Cast")
    blue.sees("Fights in daylight", "#cast")
    blue.look("starflower-cast")


def test_personae_from_the_quick_start_to_a_fight(own_server, person):
    gm, red, blue = gather(own_server, person, "Personae", "We throw real dice")
    gm.tap("Quick start")
    for player, name in ((red, "Odile"), (blue, "Brannoch")):
        player.tap("Pick a ready-made")
        player.tap(name)
        player.look("personae-pick")
        player.send()
    blue.sees("The toll at Harrow Bridge")
    expect(blue.page.locator("body")).not_to_contain_text("Ferryman")

    red.taps = gm.taps = 0
    red.tap("Challenge Tollkeeper Grue")
    red.page.keyboard.type("Quotes the bridge charter at him")
    red.type("Why?", "No toll may be paid in people")
    red.type("Your goal", "The gate goes up")
    red.type("What is at stake?", "He calls the guard")
    red.tap("Argue")
    red.tap("The last word")
    red.sees("Odile rolls 3 dice +3 (rerolling 1) with Argue and The last word", "#sheet")
    red.sees("You would beat an ordinary foe 83% of the time.", "#sheet")
    red.look("personae-declare")
    red.send()
    assert red.taps == 4
    expect(blue.page.locator(".track [aria-current]")).to_have_text("Nonviolent")
    gm.tap("Answer as Tollkeeper Grue")
    assert gm.taps == 1
    throw(red, "Throw 3 dice (d10)", "6 4 1")
    throw(gm, "Throw 2 dice (d10)", "6 5")
    throw(red, "Throw 1 die (d10)", "2")
    blue.sees("Odile fails against Tollkeeper Grue: a tie at 9, broken by the next dice.")

    blue.taps = 0
    blue.tap("Challenge Bridge guard")
    blue.type("What do you do?", "Sweeps the guard’s legs")
    blue.tap("Attack")
    blue.tap("Halberd")
    blue.look("personae-declare")
    blue.send()
    assert blue.taps == 4
    expect(red.page.locator(".track [aria-current]")).to_have_text("Violent")

    own_server.restart()

    gm.look("personae-answer")
    gm.tap("Answer as Bridge guard")
    for face in ("10", "10", "3"):
        blue.tap(face, "#now")
    blue.look("personae-faces")
    blue.tap("These are my dice")
    throw(gm, "Throw 2 dice (d10)", "8, 2")
    for each in (gm, red, blue):
        each.sees("Brannoch wins, 13 to 9.")
        each.sees("10 + 3 Stature = 13")
    expect(blue.page.locator(".thread").last.locator(".deciding")).to_contain_text(["10", "8"])
    blue.look("personae-result")
    gm.look("personae-result")

    blue.menu("De-escalate")
    gm.sees("Blue de-escalates.")
    blue.tap("Ask to end it")
    gm.tap("End it")
    expect(red.page.locator(".track [aria-current]")).to_have_text("Scene")
    gm.tap("Menu")
    gm.look("personae-menu")
    blue.tap("Cast")
    blue.look("personae-cast")


def throw(person, asked, faces):
    person.type(asked, faces)
    person.tap("These are my dice")


def test_sealed_bids_are_played_from_prompts_alone(server, person):
    gm, red, blue = gather(server, person, "Sealed bids")
    red.tap("Open a conflict")
    red.page.keyboard.type("Who reaches the airlock first?")
    red.send()
    red.type("Your bid", 5)
    red.tap("Bid")
    blue.sees("Red has answered.")
    blue.type("Your bid", 2)
    blue.look("sealed-bid")
    blue.tap("Bid")
    gm.sees("Blue has answered.")
    expect(gm.page.locator("#story")).not_to_contain_text("bid")
    gm.tap("Pass")
    blue.sees("Red wins, and says what happens. They pay 5: 5 to Blue.")
    expect(purse(blue, "Blue")).to_have_text("12")
    gm.look("sealed-result")

    blue.page.goto(server.url)
    blue.sees("Sealed bids, as Blue", ".tables")
    blue.look("home")
    gm.tap("Invite")
    gm.sees("Only this computer can open this link", "#sheet")
    gm.look("invitation")
