"""What counts as a secret part, and that it stays one through anybody's edits."""

import json
import re
from random import Random

import pytest
from fuzzing import MORE
from playing import Play

from stakes.core.refusal import Malformed
from stakes.core.text.parting import Parted, parted, secrets_apart, woven
from stakes.core.text.placing import moved
from stakes.core.text.secret_labels import STRETCH
from stakes.core.text.secret_parts import has_secret_picture, revealed
from stakes.table.notebook import writing
from stakes.table.notebook.reading import NotebookReader
from stakes.table.story.emphasis import emphasised
from stakes.table.story.markdown import as_html, with_secrets_marked

SECRET_PARTS = [
    "%%SECRET%%",
    "Open %%SECRET\n\n## SECRET\nSECRET%% open",
    "Open <!-- SECRET --> open",
    "> [!secret]\n> SECRET",
    "> [!GM]- SECRET\n> SECRET\nSECRET, with no mark\n>\n> SECRET",
    ">[!dm|wide]+\n>SECRET\n> > SECRET",
    "> Open\n> > [!Secret] SECRET\n> > SECRET\n>\n> open",
    "- open\n  > [!secret]\n  > SECRET",
    "## GM Notes\nSECRET\n\n### SECRET\nSECRET\n\n## Open",
    "## Secrets\n```\n# SECRET\n```\nSECRET\n---\nSECRET\n# Open",
    "### 🔒 **DM only:** SECRET\n%%\n# SECRET\n%%\nSECRET\n### Open",
    "##Secret\nSECRET\n## Open",
    "## Tactics (GM’s notes)\nSECRET\n## Open",
    "GM notes\n--------\nSECRET\n\nOpen\n----",
    "**Secret:**\nSECRET\n#### Open",
    "Open [[SECRET|open]] and [[People/SECRET#SECRET|open]]",
    "| open | [[SECRET\\|open]] |",
    "Open [open](SECRET%20(1).md) and ![[SECRET|open]]",
    "Open [open](obsidian://open?file=SECRET)",
    "Open [[Act 1: SECRET|open %%SECRET%%]]",
    *(f"## {heading}\nSECRET\n## Open" for heading in ("GM Secrets", "Secrets & Clues", "GM")),
    *(f"## {heading}\nSECRET\n## Open" for heading in ("DM Info", "For the GM", "Spoilers")),
    "> [!warning] GM only\n> SECRET",
    "> [!note]- Secret\n> SECRET",
    "> [!spoiler]-\n> SECRET",
    "**Secret:** SECRET\nSECRET",
    "- **GM note**: SECRET",
    'Open <section id="secret-1" class="secret"><p>SECRET</p></section> open',
    "Open ||SECRET|| open",
    "Open. **Secret:** SECRET\nSECRET\n\nOpen",
    "- open\n- *GM note: SECRET*\n- open",
    "Keeper’s notes: SECRET",
    "## Notes (GM)\nSECRET\n## Open",
    "> [!private]\n> SECRET",
    "<details><summary>Spoiler</summary>SECRET</details> open",
    "Open [[open#SECRET]]",
    "```ad-secret\nSECRET\n\nSECRET\n```",
    "Open [[SECRET/SECRET/open]]",
    "- **Secret:** SECRET\n  - SECRET\n\n    SECRET\n- open",
    "**Secrets:** SECRET:\n\n- SECRET\n1. SECRET\n\nOpen",
    "> **GM Note:** SECRET\n>\n> SECRET\n\nOpen",
    'Open <span style="display: none">SECRET</span> open <div hidden>SECRET</div> open',
    "<h2>GM Notes</h2><p>SECRET</p>\nSECRET\n## Open",
    "secret:: SECRET\n\nOpen. Secret: SECRET\n\nOpen (GM: SECRET (SECRET)) open",
    "- Secret - SECRET\n- open",
    "> [!info|gm]\n> SECRET",
    "```ad-note\ntitle: GM only\nSECRET\n```",
    "## Geheimnisse\nSECRET\n## Open",
    *(
        form.format(title)
        for form in ("> [!note] {}\n> SECRET", "## {}\nSECRET\n## Open", "**{}**\nSECRET\n## Open")
        for title in (
            *("GM Only!", "🔒 GM Only", "GM Only - SECRET trap", "Secret!", "Spoilers!"),
            *("SECRET cellar (GM only)", "Game Master Notes", "SECRET cellar (secret)"),
            *("3. Secrets", "Top secret", "For the DM’s eyes only"),
        )
    ),
    *(
        f"{margin}{label} SECRET trap\n\nOpen"
        for margin in ("", "- [ ] ", "Open. ", "1) ")
        for label in (
            *("**GM:**", "**DM:**", "GM:", "**Secret** -", "**Secret.**", "Secret:", "Secret 2:"),
            *("🔒 Dungeon Master:", "==Spoiler==:", "<b>Secret:</b>", "[GM only]", "**GM only**"),
        )
    ),
    "Open [GM: SECRET [[SECRET]] SECRET] open [secret:: SECRET] open (secret:: SECRET) open",
    "Open [GM: SECRET](SECRET.md) open",
    "Open and then GM note: SECRET",
    "Open (GM only): SECRET",
    "Open ## GM notes a SECRET",
    "## Open [[SECRET|open]]\nOpen",
    "```ad-note\ntitle: SECRET cellar (GM only)\nSECRET\n```",
    "<details><summary><b>SECRET cellar (secret)</b></summary>SECRET</details> open",
]


@pytest.mark.parametrize("written", SECRET_PARTS)
def test_a_secret_part_is_parted_from_the_rest_and_put_back_as_it_was(written):
    text = f"First.\n\n{written}\n\n# Last."
    open_, parts = parted(text)
    assert "SECRET" not in open_
    assert open_.lower().count("open") == written.lower().replace("//open", "").count("open")
    assert (open_[:6], open_[-7:], woven(open_, parts)) == ("First.", "# Last.", text)


@pytest.mark.parametrize(
    "text",
    [
        "## Secret door\nBehind the altar.",
        "## Secretary\nA secret is safe with her.",
        "> [!note] Secret door\n> Told to all.",
        "I have a secret: I like it. It is a **secret.** Ann (GM) is in. Ask the GM: she knows.",
        "## Secrets of the mill\n**Secret** doors abound.\n\nKeeper: Who goes there?",
        "## Hidden valley\nPrivate - keep out. See [[Secret: the mill]].",
        "## Ask the GM\n| a || c |\n|-||-|",
        "[[The mill]], [a map](https://maps.example/m) and ![[map.png|300]], 50% off.",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert parted(text) == (text, ())


@pytest.mark.parametrize(
    ("text", "open_"),
    [
        ("It grinds %%x%% at night %%y%%.", "It grinds at night."),
        ("%%x%% It grinds.\n%%y%%\nAt night.", "It grinds.\nAt night."),
        ("%%x%%\n\nOne.\n\n%%y%%\n%%z%%\n\nTwo.\n\n> [!gm]\n> x\n\n## Secret\ny", "One.\n\nTwo."),
        ("It grinds. %%never closed\n\n# More", "It grinds."),
    ],
)
def test_nothing_shows_where_a_secret_part_was(text, open_):
    assert parted(text).open == open_


def test_a_picture_is_secret_if_the_first_that_is_named_is():
    texts = "%%![[map.png]]%% ![[face.png]]", "![](face.jpg)\n# Secret\n![[map.png]]", "![[A note]]"
    assert [*map(has_secret_picture, texts)] == [True, False, None]


def test_secret_parts_stay_secret_and_whole_through_anothers_edit():
    for seed in range(400 * MORE):
        check_an_edit(Random(seed))


def check_an_edit(random):
    pieces = [*random.sample(SECRET_PARTS, 3), "It grinds at night.", "## Looks", "- a list"]
    text = "\n\n".join(random.sample(pieces, 6)) + random.choice(
        ["", " %%SECRET", "\n# Secret\nSECRET"]
    )
    was, parts = parted(text)
    words = was.split(" ")
    for _ in range(random.randint(1, 4)):
        place = random.randrange(len(words) + 1)
        more = random.choice(["new", "\n\nNew.", "\n```", "%", "\n>", "\n# New\n", "]]"])
        words[place : place + random.randint(0, 2)] = [more]
    now = parted(" ".join(words).strip()).open
    again = parted(woven(now, moved(parts, was, now)))
    assert again.open == now

    def secrets(among):
        return sum(part.text.count("SECRET") for part in among if part.kind != "link")

    assert secrets(again.parts) == secrets(parts)


@pytest.mark.parametrize(
    "opening", ["%%", "<!--", "## GM Notes\n", "> [!secret]\n", "# Secret\n%%"]
)
def test_a_secret_part_that_an_import_cuts_in_two_stays_secret(opening):
    closing = {"%%": "%%", "--": "-->"}.get(opening[-2:], "")
    text = "Open.\n" * 2_500 + f"\n{opening}" + "SECRET\n" * 5_000 + f"{closing}\n\n# The end"
    play = Play("sealed", "GM", "Red")
    play("GM", "import_pages", notes=[{"title": "Saga", "text": text}])
    for page in play.notebook("GM"):
        play("GM", "show_page", title=page["title"])
    known = [
        " ".join(page.get("text", "") for page in play.notebook(seat)) for seat in ("GM", "Red")
    ]
    assert [(each.count("SECRET"), "The end" in each) for each in known] == [
        (5_000, True),
        (0, True),
    ]


@pytest.mark.parametrize("written", SECRET_PARTS)
def test_revealing_every_part_leaves_nothing_secret(written):
    for part in parted(written).parts:
        if part.kind != "link" and "SECRET\n" not in part.text[:-8]:
            assert not parted(revealed(part.text.strip()).replace("SECRET", "x")).parts


@pytest.mark.parametrize(
    ("edit", "whole"),
    [
        (
            "- Cook\n- Maid\n- Corvin (shifty)",
            "- Cook\n- Maid %%a spy%%\n- Corvin %%guilty%% (shifty)",
        ),
        ("- Maid\n- Corvn\n- Cook", "- Maid %%a spy%%\n- Corvn %%guilty%%\n- Cook"),
        ("- Maid\n- Cook", "- Maid %%a spy%%\n- Cook\n\n%%Was beside “- Corvin”: guilty%%"),
    ],
)
def test_a_remark_follows_its_line_or_says_that_it_has_lost_it(edit, whole):
    was, parts = parted("- Corvin %%guilty%%\n- Maid %%a spy%%\n- Cook")
    assert woven(edit, moved(parts, was, edit)) == whole


def test_a_remark_on_a_line_of_its_own_follows_the_line_above_it():
    was, parts = parted("Corvin\n%%guilty%%\nMaid\nCook\nGroom")
    edit = "Maid\nCook\nCorvin\nGroom"
    assert woven(edit, moved(parts, was, edit)) == "Maid\nCook\nCorvin\n%%guilty%%\nGroom"


def pages_of(play, seat):
    reader = NotebookReader(log := play._table.log, log.knowledge.public.seat_named(seat))
    return {page.title: page.text for page in reader.search()}


@pytest.mark.parametrize("move", ["remove_page", "hide_page"])
def test_the_gms_notes_outlive_a_players_page(move):
    play = Play("sealed", "GM", "Ann")
    play("Ann", "page", title="Clues", text="A key.", shared=True)
    play("GM", "page", title="Clues", text="A key. %%Brass.%%\n\n## GM notes\nIt is false.")
    play("Ann", move, title="Clues")
    assert pages_of(play, "GM") == {"My notes on Clues": "%%Brass.%%\n\n## GM notes\nIt is false."}
    assert "Brass" not in str(pages_of(play, "Ann"))


@pytest.mark.parametrize(
    "text",
    [
        *("It opens %%trap%%", "<!-- x -->", "> [!secret]\n> x", "[[Traitor|a steward]]", "||x||"),
        *("Kind (GM: a spy) man", "Kind. GM note: a spy", "Kind.\n## GM notes\nA spy"),
        *("Kind. Secret: a spy", "Kind [secret:: a spy]", "GM: a spy", "<div hidden>x</div>"),
    ],
)
def test_a_mark_that_would_not_hold_is_refused(text):
    play = Play("starflower", "GM", "Ann")
    play("GM", "npc", name="Holt", secret_notes=text)
    for move, fields in (("say", {}), ("act", {"character": "Holt"})):
        with pytest.raises(Malformed, match="marked as secret"):
            play("GM", move, text=text, **fields)
    play("GM", "say", text="See [[The mill]] and [a map](https://maps.example), 50% | 2")


@pytest.mark.parametrize(
    "text",
    [
        *("GM: can I roll?", "I duck. GM: I search the room", "I duck (GM: can I roll?)"),
        *("A question for the GM: can I roll?", "I have a secret: cheese", "*Spoilers!*"),
        "Secrets - we all have them",
    ],
)
def test_a_players_ordinary_talk_is_posted(text):
    play = Play("sealed", "GM", "Ann", "Ben")
    play("Ann", "say", text=text)
    assert play.log("Ben")[-1]["lines"][0]["line"]["quote"] == text


@pytest.mark.parametrize(
    "text",
    [
        "I smile (GM: I steal it)",
        "GM: hello. Secret: I steal it",
        "/ooc GM note: I lie",
        "Secret: no. GM: hm",
    ],
)
def test_a_players_aside_for_the_gm_alone_is_refused(text):
    Play("sealed", "GM", "Ann").refuses("marked as secret", "Ann", "say", text=text)


@pytest.mark.parametrize("notes", ["Kind (GM: a spy)", "GM: a spy", "Kind. Secret - a spy"])
def test_the_open_parts_of_a_sheet_refuse_a_mark(notes):
    Play("personae", "GM").refuses("marked as secret", "GM", "identity", name="Holt", notes=notes)
    play = Play("starflower", "GM", "Ann")
    play.refuses("marked as secret", "Ann", "character", name="Holt", qualities=[notes])


@pytest.mark.parametrize(
    "mark", [" (GM: A spy)", " GM note: A spy", "\n## GM notes\nA spy", " Secret: A spy"]
)
def test_a_secret_part_of_a_notes_cell_goes_into_the_secret_notes(run, tmp_path, mark):
    (file := tmp_path / "foes.csv").write_text(f'name,Notes,Player\nOrc,"Kind.{mark}",Sam')
    _, printed, notes = run(f"personae check {file} --json")
    sheet = {"name": "Orc", "notes": "Kind.", "secret_notes": "Player: Sam\n\nA spy"}
    assert (json.loads(printed)["sheets"], "is in its secret notes" in notes) == ([sheet], True)


def test_a_page_stored_before_its_mark_counted_is_not_shown_as_it_is(monkeypatch):
    play = Play("sealed", "GM", "Ann")
    with monkeypatch.context() as earlier:
        earlier.setattr(writing, "parted", lambda text: Parted(text, ()))
        play("GM", "page", title="Inn", text="Warm.\n\n**GM:** a trap")
    play.refuses("Edit the page and save it", "GM", "show_page", title="Inn")
    play("GM", "page", title="Inn")
    play("GM", "show_page", title="Inn")
    assert pages_of(play, "Ann") == {"Inn": "Warm."}


def test_a_remark_inside_a_secret_section_is_drawn_without_its_marks():
    html = with_secrets_marked("## Secret\nA spy.\n\n%%\ntags: npc\n%%", "", lambda _, html: html)
    assert html.strip() == "<p>A spy.</p>\ntags: npc"


def test_remarks_in_the_notes_of_a_rulebooks_foe_are_secret_notes():
    book = """
        title = "T"
        ratings.Stats.names = ["Grit"]
        moves.Try.roll = "1d6"
        characters.Ada = { notes = "Loud", secret_notes = "SECRET" }
        foes.Eel.notes = "Wet %%SECRET%%"
    """
    play = Play("rulebook", "GM", "Ann", rulebook=book)
    known = play._table.log.knowledge
    sheets = known.truth.rules.book.characters + known.truth.rules.book.foes
    assert [(it.notes, it.secret_notes) for it in sheets] == [("Loud", "SECRET"), ("Wet", "SECRET")]
    assert "SECRET" not in known.public.rules.rulebook


@pytest.mark.parametrize(
    "address", ["ms-msdt:/id", "MS-Word:ofe|u|x", "smb://host/x", "ftp://a.org"]
)
def test_only_web_and_mail_links_are_live(address):
    written = f"[a]({address}) <{address}> {address} [b](https://a.org) [c](mailto:c@a.org)"
    live = re.findall(r'href="(?!#)([^"]*)', as_html(written) + emphasised(address, str, True))
    assert live == ["https://a.org", "mailto:c@a.org"]


def test_a_remark_that_loses_its_line_during_its_writers_edit_is_kept_once():
    play, text = Play("sealed", "GM", "Ben"), "Intro.\nBess. %%lies%%\nRooms. %%blood%%\nCellar."
    play("GM", "page", title="Inn", text=text, shared=True)
    play("Ben", "page", title="Inn", text="Intro.\nRooms.\nCellar.")
    play("GM", "page", title="Inn", text=text.replace("Intro.", "Intro!"), was={"text": text})
    play("Ben", "page", title="Inn", text="Intro!\nRooms.\nCellar.\nNew")
    assert pages_of(play, "GM")["Inn"] == (
        "Intro!\nRooms. %%blood%%\nCellar.\nNew\n\n%%Was beside “Bess.”: lies%%"
    )


@pytest.mark.parametrize(
    ("text", "open_text", "secret"),
    [
        ("It grinds. He drowned (secret). It creaks.", "It grinds. It creaks.", "He drowned."),
        ("It grinds. He drowned. *(GM only)*\nIt creaks.", "It grinds.\nIt creaks.", "He drowned."),
        (
            "Mill\n\n| Who | **Secret** |\n|---|---|\n| Ann | spy |\n\nEnd",
            "Mill\n\nEnd",
            "| Who | |\n|---|---|\n| Ann | spy |",
        ),
        ("| Who | Secret door |\n|---|---|\n| Ann | east |", None, ""),
        ("A (secret) door, says Mara (GM).", None, ""),
    ],
)
def test_a_label_after_a_sentence_or_over_a_column_makes_a_secret(text, open_text, secret):
    assert secrets_apart(text) == (open_text or text, secret)
    assert secrets_apart(secret) == (secret, "")


@pytest.mark.parametrize("part", ["GM\nnotes:\nSECRET", "SECRET (GM only).", "**Secret.** SECRET"])
def test_a_label_is_found_wherever_a_long_text_is_cut_for_searching(part):
    for letters in range(STRETCH - 12, STRETCH + 3):
        open_text, secret = secrets_apart(f"{'a' * letters}\n\n{part}\n\nOpen")
        assert ("SECRET" in open_text, "SECRET" in secret) == (False, True)
