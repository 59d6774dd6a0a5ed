"""Everyone can play: by screen reader, by keyboard, in the light and in the dark."""

from axe_playwright_python.sync_playwright import Axe
from browsing import LAPTOP, PHONE
from serving import BLOCK, ambush, court, fight


def mid_fight(server):
    """With a settled attack, an open one, one that was taken back, a free roll and a whisper."""
    table = fight(server, rules={"base_vitality": 6})
    attack = {"kind": "attack", "what": "Lunges.", "skill": "Knives", "against": "Bridge guard"}
    for _ in range(2):
        table.move("Red", "challenge", actor="Pike", **attack)
        table.move("Mara", "answer")
    table.move("Mara", "undo")
    table.move("Mara", "roll", dice="4d6kh3")
    table.move("Mara", "say", text="psst", to="Red")
    return table


# Only these rules depend on the colours or on the size of the screen.
AGAIN = {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]}
SERIOUS = """async (rules) => {
    const front = document.querySelector("dialog[open]") ?? document;
    const { violations } = await axe.run(front, { resultTypes: ["violations"], ...rules });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => [location.href, id, html]));
}"""


def test_axe_finds_no_serious_fault_on_any_page(server, person, run, tmp_path):
    visitor, faults = person(LAPTOP, bypass_csp=True), []
    page, table, intrigue = visitor.page, mid_fight(server), court(server)

    def check(address=None, ready="body"):
        if address:
            page.goto(address if "://" in address else server.url + address)
        page.locator(ready).first.wait_for()
        if not page.evaluate("'axe' in window"):
            page.add_script_tag(content=Axe().axe_script)
        for scheme, device, rules in (("dark", PHONE, AGAIN), ("light", LAPTOP, {})):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(device["viewport"])
            faults.extend(page.evaluate(SERIOUS, rules))

    for address in ("/rules/personae", "/nowhere", "/operator", f"/t/{table.id}/sit"):
        check(address)
    check(f"/join/{table.id}/{table.invite}")
    visitor.type("What should the others call you?", "Red")
    visitor.tap("Take a seat")
    check(ready="#code")
    visitor.sits(table, "Mara")
    check()
    for opening in (".settled", "#glance"):
        page.locator(opening).click()
    check()
    for form in (
        "Call for a challenge",
        "Attack together",
        "Set the order",
        "Invite",
        "Notices",
        None,
    ):
        visitor.tap("Menu")
        if form:
            visitor.find(form)
        check(ready="#sheet[open]" if form else "#menu[open]")
        page.keyboard.press("Escape")
    visitor.card("Tollkeeper Grue", "Edit")
    check()
    table.move("Mara", "page", title="The flood", text="See [[Pike]].", segments=4, shared=True)
    table.move("Mara", "prepare_scene", title="The far bank")
    page.keyboard.press("Escape")
    visitor.menu("The notebook")
    check(ready="#pages button")
    visitor.tap("The flood", "#pages")
    check(ready=".leaf")
    visitor.tap("Edit", "#sheet")
    check(ready=".picture")
    check(f"/t/{table.id}/contents")
    check(f"/t/{table.id}/sheet?name=Pike")
    check(f"/t/{table.id}/figures", "#findings p")
    check(f"/t/{table.id}/search?q=pike")
    table.move("Mara", "spectators", open=True)
    check(f"/join/{table.id}/{table.get('Mara', '/invitations').json()['spectators']}")
    page.get_by_text("Show it on this TV").click()
    visitor.sees("The TV joins")
    table.move("Mara", "show_invitation")
    check(ready="#joining img")
    intrigue.move("GM", "deadline", seconds=600)
    intrigue.move("Red", "challenge", **BLOCK)
    visitor.sits(intrigue, "Blue")
    check()
    check(f"/operator#{server.key}", ".games")
    check("/operator", "#file")
    check("/lab", "#every-question button")
    check("/lab#{}", "#pictures svg")
    visitor.tap("Sealed bids")
    visitor.type("Sessions", 5)
    check(ready="#answer[aria-busy=false] #exhibits table")
    (tmp_path / "story.html").write_bytes(table.get("Mara", "/transcript?format=html").content)
    run(f"playtest sealed --sessions 4 --report {tmp_path / 'report.html'}")
    for name in ("story.html", "report.html"):
        check((tmp_path / name).as_uri())
    assert faults == []


def test_a_whole_conflict_by_keyboard_is_announced(server, person):
    table = court(server)
    red, blue = (person(LAPTOP).sits(table, seat) for seat in ("Red", "Blue"))

    red.tab_to("Skip to your moves").press("Enter")
    red.tab_to("Challenge Spy").press("Enter")
    red.tab_to("What are they doing").type("Slips past the door")
    red.tab_to("Strength").press("ArrowUp")
    red.tab_to("Challenge").press("Enter")
    blue.sees("Duelist challenges, at strength 3", "#announcer")
    blue.sees("Your move. Duelist challenges Spy", "#announcer")
    blue.tab_to("Skip to your moves").press("Enter")
    blue.tab_to("Reject").press("Enter")
    red.sees("Blue rejects. The action goes ahead", "#announcer")


def test_a_fight_is_started_played_and_read_by_keyboard(server, person):
    table = ambush(server, rules={"base_vitality": 6})
    gm, red = (person(LAPTOP).sits(table, seat) for seat in ("Mara", "Red"))
    for words in ("Skip to your moves", "Start a fight", "All hidden", "The players"):
        gm.tab_to(words).press("Enter")
    gm.sees("This reveals", "#sheet")
    gm.tab_to("Start a fight").press("Enter")
    gm.sees("Your turn: Bridge guard", "#glance")
    for words in ("Attack together", "Attack together"):
        gm.tab_to(words).press("Enter")
    red.sees("Your move. ", "#announcer")
    for words in ("Skip to your moves", "Answer both"):
        red.tab_to(words).press("Enter")
    red.sees("against Pike", "#announcer")
    red.page.locator("#scroller").focus()
    red.tab_to("How it was settled").press("Enter")
    assert red.page.locator(".open .sum").first.is_visible()
