"""What counts as a secret part, and that it stays one through anybody's edits."""

from random import Random

import pytest
from fuzzing import MORE
from playing import Play

from stakes.core.text.parting import moved, parted, woven
from stakes.core.text.secret_parts import has_secret_picture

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
        "> [!note] Secret\n> Told to all.",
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
