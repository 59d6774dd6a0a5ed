"""Tries a built app as a double click starts it, with an empty PATH and a data folder of its own.

python packaging/try_app.py dist/Stakes/Stakes
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import httpx
from PIL import Image

_BROWSER = "import sys; open(sys.argv[1], 'a').write(sys.argv[2] + ' ')"
_ROSTER = "name,potence\nZoë Müller,2\nRenée Größe,1\n".encode("cp1252")


def try_app(program: Path, folder: Path) -> None:
    opened, data = folder / "opened", folder / "data"
    (folder / "browser.py").write_text(_BROWSER)
    browser = (Path(sys.executable), folder / "browser.py", opened)
    environment = os.environ | {
        "PATH": "",
        "STAKES_DATA": str(data),
        "BROWSER": " ".join(
            [*(f'"{path.as_posix().removeprefix(path.drive)}"' for path in browser), "%s"]
        ),
    }
    for _ in range(2):
        subprocess.run([program], env=environment, check=True, timeout=120)
    first, second = opened.read_text().split()
    assert first == second, "opening it again must show the one that is running"
    address, key = first.split("/operator#")
    with httpx.Client(
        base_url=address, headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60
    ) as http:
        try:
            _use(http)
        finally:
            http.post("/operator/quit").raise_for_status()
    _wait_for(lambda: not (data / "address").exists())
    assert "Traceback" not in (log := (data / "stakes.log").read_text("utf-8")), log
    print(f"{program} opens, plays, answers the lab and quits.")


def _use(http: httpx.Client) -> None:
    assert "Blades in the Dark" in http.get("/").text
    for path in ("/lab", "/rulebooks", "/rules/personae", "/static/icons/192.png", "/openapi.json"):
        http.get(path).raise_for_status()
    odds = http.post("/lab/answer", json={"study": "dice", "values": {"expressions": ["3d6"]}})
    assert "10.5" in odds.text, odds.text
    assert "Müller" in http.post("/lab/sheets?game=personae&filename=a.csv", content=_ROSTER).text
    made = http.post("/api/tables", json={"game": "personae", "name": "T", "host": "GM"}).json()
    table, seat = f"/api/tables/{made['table']}", {"Authorization": f"Bearer {made['token']}"}
    said = {"move": "say", "text": "See example.org"}
    http.post(f"{table}/moves", json=said, headers=seat).raise_for_status()
    Image.new("RGB", (8, 8)).save(picture := BytesIO(), "PNG")
    http.post(f"{table}/pictures", content=picture.getvalue(), headers=seat).raise_for_status()
    for path in ("", "/invitation"):
        http.get(f"/t/{made['table']}{path}", headers=seat).raise_for_status()


def _wait_for(condition: Callable[[], bool]) -> None:
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up, "it did not quit"
        time.sleep(0.1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try_app(Path(sys.argv[1]).resolve(), Path(scratch))
