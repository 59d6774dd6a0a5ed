"""The notebook, the stage, secrets on sheets, and the story in brief."""

import pytest
from personae_table import Bridge
from playing import Play

from stakes.table.story.emphasis import emphasised
from stakes.table.story.markdown import as_html


@pytest.fixture
def play():
    play = Play("starflower", "GM", "Red", "Blue")
    play("Red", "character", name="Duelist")
    return play


def pages(play, seat):
    return {page["title"]: page.get("text", "") for page in play.notebook(seat)}


def seen(play, seat):
    return str([play.view(seat), play.log(seat), play.notebook(seat)])


def test_a_players_page_is_hidden_from_the_gm_and_the_gms_pass_with_the_role(play):
    play("Red", "page", title="Plans", text="Red’s")
    play("GM", "page", title="plans", text="The GM’s")
    play("GM", "hand_over", seat="Blue")
    held = [pages(play, seat) for seat in ("GM", "Red", "Blue")]
    assert held == [{}, {"Plans": "Red’s"}, {"plans": "The GM’s"}]
    play("Red", "show_page", title="Plans")
    play.refuses("already a page", "Blue", "show_page", title="plans")


def test_two_people_editing_one_page_lose_nothing(play):
    was = {"title": "Mill", "text": "One\nTwo\nThree", "shared": True, "segments": None}
    play("GM", "page", **was)
    play("Red", "page", **was | {"text": "One, said Red\nTwo\nThree, Red", "segments": 6}, was=was)
    play("Blue", "page", **was | {"text": "One\nTwo\nThree, Blue"}, was=was)
    (page,) = play.notebook("GM")
    assert (page["text"], page["segments"]) == ("One, said Red\nTwo\nThree, Red\nThree, Blue", 6)
    play("GM", "remove_page", title="Mill")
    play("Blue", "page", **was | {"text": "Too late"}, was=was)
    assert (pages(play, "Blue"), pages(play, "Red")) == ({"Mill": "Too late"}, {})


def test_an_edit_follows_a_page_that_was_retitled_meanwhile(play):
    was = {"title": "Mill", "text": "One", "shared": True}
    play("GM", "page", **was)
    play("GM", "page", **was | {"title": "Old mill"}, was=was)
    play("Red", "page", **was | {"text": "One\nTwo"}, was=was)
    assert pages(play, "Red") == {"Old mill": "One\nTwo"}


def test_a_prepared_scene_follows_a_rename_and_warns_in_the_middle_of_play(play):
    play("GM", "npc", name="Guard")
    play("GM", "npc", name="Ghost", hidden=True)
    play("GM", "prepare_scene", title="The crypt", cast=["Ghost", "Guard"])
    play("GM", "edit", name="Guard", rename="Sexton")
    play("GM", "edit", name="Ghost", hidden=True, rename="Lich")
    play("Red", "challenge", character="Duelist", against="Sexton", text="digs", strength=1)
    assert "middle of play" in play.prompts("GM", "scene")[-1]["caution"]
    characters = play("GM", "scene", prepared="The crypt")["characters"]
    assert [name for name, it in characters.items() if not it["off_stage"]][1:] == [
        "Sexton",
        "Lich",
    ]


def test_a_new_private_page_never_lands_on_a_shared_one(play):
    play("GM", "page", title="Mill", shared=True)
    play.refuses("already a page", "Red", "page", title="mill", text="Mine", was={"title": ""})
    play.refuses("Only its writer", "Red", "page", title="Mill", shared=False)
    play.refuses("Only its writer", "Red", "remove_page", title="Mill")


def test_a_clock_and_a_pin_which_undo_passes_over(play):
    play.refuses("from 4 to 12", "GM", "page", title="Flood", segments=3)
    play.refuses("Only a shared", "GM", "page", title="Flood", pinned=True)
    play("GM", "page", title="Flood", segments=4, shared=True, pinned=True)
    play.refuses("has 4 segments", "GM", "page", title="Flood", filled=5)
    play("GM", "page", title="Flood", filled=3)
    assert play.story("Red")[-1] == "GM sets the clock “Flood” to 3 of 4."
    assert play("GM", "undo")["characters"] == {}
    assert play.notebook("Red")[0]["filled"] == 3


def test_importing_notes_replaces_nothing_and_can_be_done_twice(play):
    play("GM", "page", title="Mill", text="Mine")
    notes = [
        {"title": "Mill", "text": "---\r\ntags: [place]\r\n---\r\nTheirs"},
        {"title": "Saga", "text": "Verse\n" * 4_000},
    ]
    for _ in range(2):
        play("GM", "import_pages", notes=notes)
    found = pages(play, "GM")
    assert (found["Mill"], found["Mill (2)"], len(found)) == (
        "Mine",
        "Theirs\n\n%%\ntags: [place]\n%%",
        4,
    )
    assert (found["Saga"] + found["Saga (2)"]).count("Verse") == 4_000
    assert pages(play, "Red") == {}


def test_markdown_and_posts_link_out_but_load_and_run_nothing():
    html = as_html("![x](https://a.example/x.png) <img src=x> [y](javascript:z) [m](Old%20Mill.md)")
    assert ("<img" in html, 'href="javascript' in html) == (False, False)
    assert 'data-page="Old Mill"' in html
    post = emphasised("See https://a.example/a_b_c.", str, as_html=True)
    assert post.startswith('See <a href="https://a.example/a_b_c" target="_blank"')


def test_a_prepared_scene_sets_the_stage_and_undo_puts_it_back(play):
    play("GM", "npc", name="Guard")
    play("GM", "npc", name="Ghost", hidden=True)
    play("GM", "prepare_scene", title="The crypt", text="It is cold.", cast=["ghost"])
    assert "crypt" not in seen(play, "Red")
    characters = play("GM", "scene", prepared="the crypt")["characters"]
    assert [name for name, it in characters.items() if not it["off_stage"]] == ["Duelist", "Ghost"]
    assert "Scene 1: The crypt" in play.story("Red")
    (against, *_) = play.prompts("Red", "challenge")[0]["fields"]
    assert [each["value"] for each in against["options"] if not each.get("extra")] == ["Ghost"]
    play("GM", "undo")
    play("Red", "act", character="Duelist", text="waits")
    play("GM", "scene", prepared="The crypt")
    assert "Scene 2: The crypt" in play.story("Red")


def test_a_foe_that_is_sent_off_leaves_the_fight_and_comes_back_when_used():
    play = Bridge()
    play.strike()
    state = play("GM", "stage", names=["Ogre"], on=False)
    assert (state["challenges"], state["order"]) == ([], ["Warden"])
    assert not play.club()["identities"]["Ogre"]["off_stage"]


def test_secret_notes_are_never_shown_and_follow_their_character():
    play = Bridge({"secret_notes": "A deserter"}, {"notes": "Big", "secret_notes": "Fears geese"})
    play("GM", "show", name="Ogre")
    play("GM", "copy", name="Ogre")
    play("GM", "award", identity="Warden")
    play("Red", "advance", identity="Warden", vitality=True)
    assert ["deserter" in seen(play, seat) for seat in ("GM", "Red", "Blue")] == [True, True, False]
    assert "geese" not in seen(play, "Red") + play.card("Red", "Ogre")
    play("GM", "reassign", name="Ogre 2", seat="Blue")
    assert ("geese" in play.card("Blue", "Ogre 2"), "geese" in seen(play, "Red")) == (True, False)


def test_a_secret_quality_counts_toward_three_and_comes_out_in_a_rejection(play):
    npc = {
        "name": "Chancellor",
        "profession": "A",
        "distinction": "B",
        "secret_qualities": ["Poison"],
    }
    play.refuses("at most 3", "GM", "npc", **npc, other="C")
    play("GM", "npc", **npc)
    compel = {"against": "Chancellor", "quality": "Poison", "text": "x", "strength": 1}
    play.refuses("is not one of", "Red", "compel", **compel)
    play("Red", "challenge", character="Duelist", against="Chancellor", text="flees", strength=2)
    assert "Poison" in play.preview("GM", "reject", qualities=["Poison"])["cautions"][0]
    assert play("GM", "reject", qualities=["poison"])["points"]["GM"] == 6
    assert play("Red", "compel", **compel)["characters"]["Chancellor"]["qualities"][-1] == "Poison"


def test_a_sheet_remembers_where_each_quality_came_from(play):
    for step in ("realm", "claims"):
        play("GM", "setup", step=step)
    play("Red", "claim", name="Duelist", fit="Brave", unfit="Rash")
    play("Blue", "claim", name="Spy", fit="Sly", unfit="Vain")
    play("Red", "divider", character="Duelist", other="Spy", quality="Loud")
    state = play("Red", "edit", name="Duelist", qualities=["Brave", "Loud"])
    assert state["characters"]["Duelist"]["origins"] == {"Brave": "fit", "Loud": "unlike Spy"}


def test_voices_names_and_taking_down(play):
    play.refuses("not by you", "Blue", "say", text="Hm", **{"as": "Duelist"})
    play("Red", "say", text="Something rash", **{"as": "duelist"})
    play.refuses("is taken", "Red", "rename", name="blue")
    play("Red", "rename", name="Rose")
    assert play.story()[-2:] == ["Duelist (Rose)", "Red is now called Rose."]
    position = play.view("Blue")["position"] - 1
    play.refuses("Only its writer", "Blue", "take_down", position=position)
    play("GM", "take_down", position=position)
    play.refuses("taken down", "Rose", "edit_post", position=position, text="Again")
    assert "rash" not in seen(play, "Blue")


def test_a_recap_tells_stakes_a_fight_and_pages_from_what_the_seat_saw():
    play = Bridge(ogre={"toughness": "minor"})
    play("GM", "session", title="The bridge")
    assert (play.view("Red")["session"], play.view("Red")["scene"]) == (1, 1)
    play("GM", "identity", name="Lurker", hidden=True)
    play("Red", "say", text="Idle talk")
    play.hit(kind="interaction", skill="Argue", what="Pleads", stakes="The toll")
    play("GM", "page", title="The map")
    play("GM", "show_page", title="The map")
    play("GM", "scene", title="Blows")
    for _ in range(2):
        play.hit()
    play("GM", "session", title="Next week")
    play("GM", "identity", name="Later")
    lines = play.recap("Red", 1)
    assert [line["text"] for line in lines] == [
        "Enter Warden, Squire and Ogre.",
        "Warden challenges Ogre (interaction): “Pleads” Warden succeeds against Ogre.",
        "GM shows “The map”.",
        "Scene 2: Blows",
        "A fight, with 2 attacks by Warden. Ogre is negated.",
    ]
    assert lines[1]["facts"] == [["At stake", "The toll"]]
    assert [line["text"] for line in play.recap("Red", 2)] == ["Scene 3", "Enter Later."]
