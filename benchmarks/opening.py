"""Opening each page at 1.6 Mbit/s with 150 ms of delay, beside the latest release."""

import shutil
import statistics

from harness.server import RELEASE, main, source_of, stakes
from harness.tables import SAY, Table
from playwright.async_api import async_playwright

RUNS = 5
SLOW = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
DICE = '#{"study":"dice","values":{"expressions":["3d6"]}}'
PAGES = {
    "a player's table": ("/t/{table}", "#talk textarea"),
    "the home page": ("/", "[data-opening]"),
    "the lab, with an answer": (f"/lab{DICE}", "#findings p"),
    "the editor, with its odds": ("/rulebooks", "#exhibits table"),
}
"""Each page's address, and what it has once it can be used."""
# A module runs before DOMContentLoaded, so by then every button works.
WATCH = """addEventListener("DOMContentLoaded", () => {
    const look = () => document.querySelector(%r)
        ? (window.readyAt = performance.now())
        : setTimeout(look, 5);
    look();
})"""


async def visits(browser, server, table, path, ready):
    """Return the seconds of a first visit and of a second."""
    url = f"http://127.0.0.1:{server.port}"
    async with await browser.new_context(viewport={"width": 360, "height": 740}) as phone:
        seat = {"name": f"seat-{table.id}", "value": table.tokens["Red"], "url": url}
        await phone.add_cookies([seat])
        await phone.add_init_script(WATCH % ready)
        seconds = []
        for _ in range(2):
            page = await phone.new_page()
            devtools = await phone.new_cdp_session(page)
            await devtools.send("Network.enable")
            await devtools.send("Network.emulateNetworkConditions", SLOW)
            await page.goto(url + path.replace("{table}", table.id))
            seconds.append(
                await (await page.wait_for_function("() => window.readyAt")).json_value() / 1000
            )
            await page.close()
        return seconds


async def played(server):
    table = await Table.seated(server, "starflower")
    await table.play(20)
    for _ in range(20):
        await table.move("Blue", SAY)
    return table


async def opening():
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with source_of(RELEASE) as released, stakes() as ours, stakes(source=released) as theirs:
        tables = [(server, await played(server)) for server in (ours, theirs)]
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=program)
            for name, page in PAGES.items():
                runs = [
                    [time for table in tables for time in await visits(browser, *table, *page)]
                    for _ in range(RUNS)
                ]
                first, second, *before = map(statistics.median, zip(*runs, strict=True))
                print(
                    f"{name}: {first:.2f} s at first ({first / before[0]:.0%} of {before[0]:.2f}),",
                    f"then {second:.2f} s ({second / before[1]:.0%} of {before[1]:.2f})",
                )


if __name__ == "__main__":
    main(opening)
