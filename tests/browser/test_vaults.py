"""A folder of notes comes in whole, as Obsidian shows it, or with word of what did not."""

import pytest
from browsing import LAPTOP, PHONE
from playwright.sync_api import expect
from serving import court, photo

INN = """---
tags:
  - place
---
> [!quote] Read aloud
> The fire is ==low==.

![[map.png|300]]

- [x] Pay the landlady ^bill
- [ ] Ask about [[Rumours]]

<div class="box" onclick="alert(1)"><b>Rooms:</b> three<br>Stables: none</div>
<script>window.ran = true</script>

| Drink | Price |
|---|---|
| Ale | 2 |

![the sign](../art/old%20sign.jpg) ![[lost.png]] %%![[cellar.png]]%%
"""
FILES = {
    "Village/Inn.md": INN.encode(),
    "Village/Rumours.md": "Wolves, says Zoë.".encode("utf-16"),
    "Village/map.png": photo(colour="green", kind="PNG"),
    "City/Rumours.md": b"---\nA rule, and then prose.\n\n---\nSee [it](../Village/Inn.md).",
    "City/map.png": photo(colour="red", kind="PNG"),
    "City/Plan.canvas": b"{}",
    "City/Torn.md": b"![[torn.png]]",
    "art/torn.png": b"no picture",
    "art/old sign.jpg": photo(colour="navy"),
    "art/cellar.png": photo(colour="black", kind="PNG"),
}


def bring_in(gm, vault):
    gm.tap("Import notes")
    gm.front.get_by_label("A whole folder").set_input_files(vault)


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_vault_comes_in_and_is_later_updated(server, person, tmp_path, device):
    for path, data in FILES.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(data)
    table = court(server)
    gm = person(device).sits(table, "GM")
    gm.page.locator("[data-tab=notebook]").first.dispatch_event("click")
    bring_in(gm, tmp_path)
    gm.sees("4 of 4 notes are in your notebook, with 3 pictures.", "#imported")
    left_out = gm.page.locator("#imported li").all_inner_texts()
    assert sorted(line.partition(":")[0] for line in left_out) == [
        *("City/Plan.canvas", "City/map.png", "art/torn.png", "lost.png")
    ]
    gm.look("vault-report")
    gm.tap("Close")
    gm.page.locator("summary", has_text="Village").click()
    gm.look("vault-folders")
    gm.tap("Inn")
    prose = gm.front.locator(".prose")
    expect(prose.locator("img")).to_have_count(3)
    expect(prose.locator(".callout")).to_contain_text("Read aloud")
    expect(prose.locator("td").first).to_have_text("Ale")
    words = prose.inner_text()
    assert all(part in words for part in ("☑ Pay the landlady\n", "Rooms: three\nStables: none"))
    assert not any(raw in words for raw in ("<div", "[!", "==", "[x]", "picture:"))
    assert gm.page.evaluate("window.ran") is None
    gm.look("vault-page")
    prose.get_by_text("Rumours").click()
    gm.sees("Wolves, says Zoë.", "#sheet")
    gm.tap("Close")

    own = table.get("GM", "/export").json()["pictures"]
    table.move("GM", "show_page", title="Inn")
    shown = table.get("Red", "/export").json()
    assert (len(own), len(shown["pictures"]), "Village" in str(shown)) == (4, 2, False)

    (tmp_path / "Village/Rumours.md").write_text("Bears.")
    bring_in(gm, tmp_path)
    gm.sees(
        "1 page of yours came from notes that have since changed: Rumours (Village)", "#imported"
    )
    gm.tap("Update")
    gm.sees("4 of 4 notes", "#imported")
    pages = {page["title"]: page["text"] for page in table.get("GM", "/notebook").json()["pages"]}
    assert (len(pages), pages["Rumours (Village)"]) == (4, "Bears.")
    assert pages["Rumours (City)"].startswith("---\nA rule, and then prose.")


def test_naming_a_pictures_id_is_no_way_to_see_it(server):
    table = court(server)
    picture = table.upload("GM", photo()).json()["picture"]
    text = f"![](picture:{picture})"
    table.move("Red", "page", title="Guess", text=text)
    table.move("Red", "import_pages", notes=[{"title": "Another", "text": text}])
    assert table.get("Red", f"/pictures/{picture}").status_code == 404
    table.move("GM", "page", title="Map", text=text, picture=picture, shared=True)
    opened = {"title": "Map", "text": text, "picture": picture}
    table.move("GM", "hide_page", title="Map")
    table.move("Red", "page", **opened | {"text": f"{text} My theory"}, was=opened)
    assert table.get("Red", f"/pictures/{picture}").status_code == 404
    assert "My theory" in table.get("Red", "/notebook").text
