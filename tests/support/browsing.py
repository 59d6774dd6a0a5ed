"""Someone at a real browser. With STAKES_SHOTS set to a folder, it keeps screenshots there."""

import os
from pathlib import Path

from playwright.sync_api import expect


def phone(width, height):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


PHONE, ON_ITS_SIDE = phone(360, 740), phone(740, 360)
LAPTOP = {"viewport": {"width": 1280, "height": 800}}


class Person:
    def __init__(self, page, hasty=True):
        """A hasty person taps faster than anyone could look, so buttons do not wait for them."""
        if hasty:
            steady = "document.documentElement.style.setProperty('--steady-ms', 0)"
            page.context.add_init_script(f"addEventListener('DOMContentLoaded', () => {steady})")
        self.page, self.taps, self.faults = page, 0, []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._heard)

    def _heard(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    @property
    def front(self):
        """The open dialog, or else the page, once no dialog is on its way."""
        return self.page.locator("dialog[open], body:not(.fetching, :has(dialog[open]))")

    def tap(self, name, within=None):
        self.taps += 1
        scope = self.page.locator(within) if within else self.front
        # The browser answers XPath itself, at a fraction of the cost of a search by role.
        named = f'@aria-label = "{name}" or descendant-or-self::*[normalize-space() = "{name}"]'
        found = scope.locator(f"xpath=(.//button | .//label | .//summary)[{named}]")
        found.filter(visible=True).first.click()

    def send(self):
        """Send the open form, and wait until it has gone."""
        self.taps += 1
        self.page.locator("dialog[open] .foot button").click()
        expect(self.page.locator("dialog[open]")).to_have_count(0)

    def type(self, label, text):
        typed_in = self.page.locator(":not([type=checkbox]):visible")
        self.front.get_by_label(label, exact=True).and_(typed_in).last.fill(str(text))

    def menu(self, name):
        self.tap("Menu")
        self.find(name)

    def find(self, name):
        """Tap something in the open menu, by searching for it if it is not on the first page."""
        expect(self.page.locator("#menu")).to_be_visible()
        if not self.page.locator("#menu").get_by_text(name, exact=True).first.is_visible():
            self.page.locator("#find-action").fill(name)
        self.tap(name, "#menu")

    def on_post(self, words, choice):
        self.page.locator(".line", has_text=words).last.get_by_label("Reply, star and more").click()
        self.tap(choice)

    def card(self, title, shortcut):
        if self.page.locator("#show-cast[aria-expanded=false]").is_visible():
            self.tap("Cast")
        card = self.page.locator(
            ".card", has=self.page.get_by_role("heading", name=title, exact=True)
        )
        if card.get_attribute("open") is None:
            card.locator("summary").first.click()
        if not card.get_by_text(shortcut, exact=True).is_visible():
            card.locator(".rest summary").click()
        card.get_by_text(shortcut, exact=True).click()

    def sees(self, text, within="#story"):
        expect(self.page.locator(within)).to_contain_text(text, timeout=45_000)

    def opens(self, server, title, name, *taps):
        self.page.goto(server.url)
        self.tap(f"Start a table of {title}")
        self.type("Your name", name)
        for each in taps:
            self.tap(each)
        self.tap("Open the table")
        self.sees(f"{name} opens the table")
        return self.invitation()

    def invitation(self, which="link"):
        self.tap("Menu")
        self.tap("Invite", "#menu")
        link = self.page.locator(f"#{which}").input_value()
        self.page.keyboard.press("Escape")
        return link

    def joins(self, link, name):
        self.page.goto(link)
        self.type("What should the others call you?", name)
        self.tap("Take a seat")
        self.sees(f"{name} joins the table")

    def asks_for(self, link, name):
        """Ask for a seat that is taken, and return the code that is shown."""
        self.page.goto(link)
        self.type("What should the others call you?", name)
        self.tap("Take a seat")
        return self.page.locator("#code").text_content()

    def lets_in(self, name, code):
        self.sees(f"Someone asks for {name}’s seat", "#now")
        self.type("Their code", code)
        self.tap(f"Let {name} in")

    def sits(self, table, seat, sign="the table"):
        """Take over a seat that was made through the API."""
        cookie = {"name": f"seat-{table.id}", "value": table.tokens[seat], "url": table.server.url}
        self.page.context.add_cookies([cookie])
        self.page.goto(f"{table.server.url}/t/{table.id}")
        self.sees(sign)
        return self

    def operates(self, server):
        """Open the operator's page, and agree to whatever it asks."""
        self.page.goto(f"{server.url}/operator#{server.key}")
        self.page.wait_for_url(f"{server.url}/")
        self.page.goto(f"{server.url}/operator")
        self.page.on("dialog", lambda asked: asked.accept())
        return self.page

    def height(self, selector):
        return self.page.locator(selector).last.bounding_box()["height"]

    def can_reach(self, locator):
        """Whether each of these can be scrolled to, and then has nothing over it."""
        uncovered = """(all) => all.length > 0 && all.every((it) => {
            it.scrollIntoView({ block: "nearest" });
            const { left, top, width, height } = it.getBoundingClientRect();
            const ys = [top + 3, top + height - 3];
            return ys.every((y) => it.contains(document.elementFromPoint(left + width / 2, y)));
        })"""
        return locator.evaluate_all(uncovered)

    def tab_to(self, words):
        name = "(it => it.labels?.[0]?.textContent ?? it.ariaLabel ?? it.textContent)"
        for _ in range(40):
            if self.page.evaluate(f"{name}(document.activeElement)").startswith(words):
                return self.page.keyboard
            self.page.keyboard.press("Tab")
        raise AssertionError(f"the Tab key never reaches {words}")

    def look(self, name):
        """Nothing may stick out sideways."""
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("STAKES_SHOTS"):
            self.page.wait_for_timeout(300)
            self.page.screenshot(path=Path(folder) / f"{name}-{width}.png")
