"""Pages keep their place, their links and their secret parts, whoever edits them."""

import pytest
from playing import Play

from stakes.table.notebook.reading import NotebookReader
from stakes.table.story import transcript
from stakes.table.story.paragraphs import paragraphs

MILL = "It grinds at night. %%Bones.%%\n\n## GM Notes\nThe miller drowned.\n\n## Looks\nTall."


@pytest.fixture
def play():
    return Play("starflower", "GM", "Red", "Blue")


def page(play, seat, title):
    return next((each for each in play.notebook(seat) if each["title"] == title), None)


def seen(play, seat):
    return str([play.log(seat), play.notebook(seat), play.recap(seat, 1)])


def edit(play, seat, title, old, new, opened=None):
    opened = opened or page(play, seat, title)
    was = {"title": opened["title"], "text": opened["text"], "shared": opened.get("shared", False)}
    play(seat, "page", id=opened["id"], was=was, **was | {"text": was["text"].replace(old, new)})


def linked(play, seat, title):
    found = NotebookReader(play._table.log, play._seat(seat)).linked(title)
    return found and found.title


def test_adding_a_secret_part_to_a_shared_page_tells_nobody(play):
    play("GM", "page", title="Mill", text="It grinds at night.\n\n## Looks\nTall.", shared=True)
    before = seen(play, "Red"), play.view("Red")
    play("GM", "page", title="Mill", text=MILL)
    assert (seen(play, "Red"), play.view("Red")) == before
    assert page(play, "GM", "Mill")["text"] == MILL


def test_each_writer_keeps_their_own_secret_parts_in_place(play):
    play("GM", "page", title="Mill", text=MILL, shared=True)
    edit(play, "Red", "Mill", "Tall.", "Tall and old. %%I was born here.%%")
    edit(play, "Blue", "Mill", "It grinds", "They say it grinds")
    open_ = "They say it grinds at night.\n\n## Looks\nTall and old."
    assert [page(play, seat, "Mill")["text"] for seat in ("GM", "Red", "Blue")] == [
        MILL.replace("It", "They say it").replace("Tall", "Tall and old"),
        f"{open_} %%I was born here.%%",
        open_,
    ]


def test_two_edits_of_one_line_cannot_open_a_remark_that_starts_on_it(play):
    play("GM", "page", title="Mill", text="It grinds. %%The miller\ndrowned.%%", shared=True)
    opened = page(play, "GM", "Mill")
    edit(play, "Red", "Mill", "grinds", "creaks")
    edit(play, "GM", "Mill", "grinds", "turns", opened)
    assert page(play, "Red", "Mill")["text"] == "It creaks.\nIt turns."
    assert "%%The miller\ndrowned.%%" in page(play, "GM", "Mill")["text"]


def test_words_that_become_secret_leave_the_story_too(play):
    play("GM", "page", title="Mill", text="It grinds. The miller drowned.")
    play("GM", "show_page", title="Mill")
    edit(play, "GM", "Mill", "The miller drowned.", "%%The miller drowned.%%")
    assert "drowned" not in seen(play, "Red")


def test_one_part_is_revealed_and_only_by_its_writer(play):
    play("GM", "page", title="Mill", text=MILL, shared=True)
    part = {"title": "Mill", "part": "## GM Notes\nThe miller drowned."}
    play.refuses("no longer one of your", "Red", "reveal_part", **part)
    play("GM", "reveal_part", **part)
    play.refuses("no longer one of your", "GM", "reveal_part", **part)
    expected = "It grinds at night.\n\nThe miller drowned.\n\n## Looks\nTall."
    assert page(play, "Red", "Mill")["text"] == expected


def test_a_links_target_shows_only_while_it_is_shared(play):
    def feast():
        return page(play, "Red", "Feast")["text"]

    play("GM", "page", title="Corvin")
    play("GM", "page", title="Feast", text="Meet [[Corvin|a steward]].", shared=True)
    assert feast() == "Meet a steward."
    play("GM", "show_page", title="Corvin")
    edit(play, "Red", "Feast", "Meet", "You meet")
    assert feast() == "You meet [[Corvin|a steward]]."
    play("GM", "hide_page", title="Corvin")
    assert (feast(), "Corvin" in seen(play, "Red")) == ("You meet a steward.", False)
    assert page(play, "GM", "Feast")["text"] == "You meet [[Corvin|a steward]]."


def test_a_page_that_is_taken_back_or_removed_leaves_only_a_line(play):
    for title in ("Letter", "Map"):
        play("Red", "page", title=title, text="The saltworks")
        play("Red", "show_page", title=title)
    play.refuses("Only its writer", "Blue", "hide_page", title="Letter")
    play("GM", "hide_page", title="Letter")
    play("Red", "remove_page", title="Map")
    assert not any(word in seen(play, "GM") for word in ("Letter", "Map", "saltworks"))
    assert play.story("Blue")[3:] == [
        "GM takes a page back.",
        "Red removes a page from the shared notebook.",
    ]
    play("Red", "show_page", title="Letter")
    assert play.story("Blue").count("Red shows “Letter”.") == 1


def test_a_retitled_page_keeps_its_links_and_gets_the_edit_that_was_meant_for_it(play):
    play("GM", "page", title="Mill", text="One", shared=True)
    opened = page(play, "Red", "Mill")
    play("GM", "page", id=opened["id"], title="Old mill")
    assert linked(play, "Red", "mill") == "Old mill"
    play("GM", "page", title="Mill", text="Another", shared=True)
    edit(play, "Red", "Mill", "One", "Two", opened)
    assert {each["title"]: each["text"] for each in play.notebook("Blue")} == {
        "Mill": "Another",
        "Old mill": "Two",
    }


def test_a_title_from_before_a_page_was_shared_leads_to_it_only_by_a_link(play):
    play("GM", "page", title="The traitor")
    play("GM", "page", title="Corvin", was={"title": "The traitor"}, shared=True)
    assert (linked(play, "GM", "The traitor"), linked(play, "Red", "The traitor")) == (
        "Corvin",
        None,
    )
    play("GM", "page", title="Feast", text="See [[The traitor]].", shared=True)
    assert linked(play, "Red", "The traitor") == "Corvin"


def test_a_new_gm_has_both_pages_of_one_title_and_keeps_their_own_remarks(play):
    for seat in ("GM", "Blue"):
        play(seat, "page", title="Plans", text=f"{seat}’s")
    play("Red", "page", title="Inn", text="Warm.", shared=True)
    play("Blue", "page", title="Inn", text="Warm. %%Blue’s doubt%%")
    play("GM", "hand_over", seat="Blue")
    play.refuses("two pages", "Blue", "remove_page", title="Plans")
    for each in play.notebook("Blue")[1:]:
        edit(play, "Blue", "Plans", "’s", "’s own", each)
    edit(play, "Blue", "Inn", "Warm", "Cold")
    play("Blue", "hand_over", seat="Red")
    texts = [[each["text"] for each in play.notebook(seat)] for seat in ("Blue", "Red")]
    assert texts == [["Cold. %%Blue’s doubt%%", "Blue’s own"], ["Cold.", "GM’s own"]]


def test_a_scenes_secret_parts_stay_with_the_gm_and_its_heading_is_saved_once(play):
    play("GM", "session", first=False)
    play.refuses("title cannot", "GM", "prepare_scene", title="The crypt %%a trap%%")
    play("GM", "prepare_scene", title="The crypt", text="It is cold. %%A trap.%%")
    play("GM", "scene", prepared="The crypt")
    assert ("trap" in seen(play, "GM"), "trap" in seen(play, "Red")) == (True, False)
    play("GM", "page", title="Sign", text="# Keep *out*\n- of [[Crypt]] <b>")
    play("GM", "show_page", title="Sign")
    table = play._table
    saved = transcript.markdown(table, paragraphs(table.log, table.seats[2]))
    assert saved.count("Scene 2") == 1
    assert "> **Keep *out***  \n> - of Crypt \\<b\\>" in saved
