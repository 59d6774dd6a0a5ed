"""Private threads, replies, mentions, stars, pages for chosen seats, and the story's end."""

import pytest
from playing import Play


@pytest.fixture
def play():
    play = Play("starflower", "GM", "Red", "Blue", "Green")
    for seat in ("Red", "Blue"):
        play(seat, "character", name=f"{seat} Duke", qualities=["Bold"])
    return play


def knows(play, words):
    seats = ("GM", "Red", "Blue", "Green")
    return [seat for seat in seats if words in str([play.log(seat), play.notebook(seat)])]


def latest(play, seat):
    return play.view(seat)["position"]


@pytest.mark.parametrize(
    "post",
    [
        {"text": "At dawn", "to": ["Blue", "Green"]},
        {"text": "/w Blue, Green: At dawn"},
        {"text": "/w [Blue Duke, green] At dawn"},
    ],
)
def test_a_thread_is_for_those_named(play, post):
    play("Red", "say", **post)
    assert knows(play, "At dawn") == ["Red", "Blue", "Green"]
    assert play.story("Blue")[-1] == "Red, privately to Blue and Green"


@pytest.mark.parametrize(
    "post", [{"text": "At dawn", "to": ["Blue", "Gren"]}, {"text": "/w Blue, Green is the traitor"}]
)
def test_a_name_that_is_wrong_or_unclear_sends_nothing(play, post):
    play.refuses("Green" if "to" in post else "colon", "Red", "say", **post)


def test_a_reply_has_the_audience_of_what_it_answers_or_a_smaller_one(play):
    play("Red", "say", text="At dawn", to=["Blue", "Green"])
    post = latest(play, "Blue")
    play.refuses("GM cannot read", "Blue", "say", text="No", to=["GM"], reply_to=post)
    play("Blue", "say", text="Agreed", reply_to=post)
    play("Blue", "say", text="/r 1d6 # Doubt", reply_to=post)
    play("Blue", "say", text="Not Green", to="Red", reply_to=post)
    assert [knows(play, words) for words in ("Agreed", "Doubt", "Not Green")] == [
        ["Red", "Blue", "Green"],
        ["Red", "Blue", "Green"],
        ["Red", "Blue"],
    ]


def test_a_reply_quotes_a_post_only_as_it_now_stands(play):
    play("Red", "say", text="A slip")
    post = latest(play, "Red")
    play("Blue", "say", text="Really?", reply_to=post)
    assert play.log("GM")[-1]["lines"][0]["answers"] == {
        "position": post,
        "who": "Red",
        "words": "A slip",
    }
    play("Red", "take_down", position=post)
    assert knows(play, "A slip") == []
    play.refuses("taken down", "Blue", "say", text="Well?", reply_to=post)


@pytest.mark.parametrize(
    ("post", "called"),
    [
        ({"text": "Your turn, @Blue."}, {3}),
        ({"text": "Over to Blue Duke! And @gm’s dog."}, {1, 3}),
        ({"text": "red@Blue.example, and @Nobody"}, set()),
        ({"text": "@Blue must not know. @Green?", "to": "Green"}, {4}),
    ],
)
def test_a_mention_calls_only_one_who_may_read_it_until_they_move(play, post, called):
    play("Red", "say", **post)
    assert play._table.log.index.called == called
    for seat in ("GM", "Blue", "Green"):
        play(seat, "say", text="Here")
    assert not play._table.log.index.called


def test_a_page_for_chosen_seats_is_theirs_to_read_until_it_is_taken_from_them(play):
    play("GM", "page", title="Dream", text="A hart. %%It lies.%%", readers=["Red", "Blue"])
    assert (knows(play, "hart"), knows(play, "It lies")) == (["GM", "Red", "Blue"], ["GM"])
    for move, more in (("page", {"text": "Mine"}), ("show_page", {}), ("remove_page", {})):
        play.refuses("Only its writer", "Red", move, title="Dream", **more)
    play("GM", "page", title="Dream", readers=["Blue"])
    assert (knows(play, "hart"), knows(play, "Dream")) == (["GM", "Blue"],) * 2
    play("GM", "page", title="Dream", text="A stag.")
    assert "Blue" not in knows(play, "hart")


def test_previously_is_told_from_stars_and_what_was_won_unless_the_gm_tells_it(play):
    play("Red", "say", text="Idle talk")
    play("Red", "say", text="I will be king.", **{"as": "Red Duke"})
    play("Blue", "star", position=latest(play, "Blue"))
    play("Red", "say", text="A plot", to="Blue")
    play("Red", "star", position=latest(play, "Red"))
    play("Red", "act", character="Red Duke", text="Takes the seal")
    play("Blue", "challenge", character="Blue Duke", action=1, strength=2, how="Bars the door")
    play("Red", "accept")
    told = [line["text"] for line in play.recap("Green", 1)][1:]
    assert told == [
        "Red Duke: “I will be king.”",
        "Red Duke acts: “Takes the seal” Blue Duke stops it.",
    ]
    assert ("A plot" in str(play.recap("Blue", 1)), knows(play, "Bars the door")[-1]) == (
        True,
        "Green",
    )
    assert play.preview("GM", "session")["drafts"]["previously"].split("\n")[1:] == told
    play("GM", "session", previously="A seal was nearly stolen.")
    assert play.recap("Green", 1) == [{"text": "A seal was nearly stolen."}]


def test_the_story_ends_with_the_throne_and_epilogues_and_a_scene_reopens_it(play):
    assert play.prompts("GM", "finish")[0]["fields"][0]["label"] == "Who takes the throne?"
    play("GM", "finish", winner="Blue Duke", text="Bells ring.")
    assert knows(play, "Blue Duke takes the throne.")[-1] == "Green"
    play.refuses("has ended", "Red", "act", character="Red Duke", text="Objects")
    play("Red", "epilogue", text="He keeps bees.")
    play.refuses("one epilogue", "Red", "epilogue", text="And wasps.")
    assert [len(play.prompts(seat, "epilogue")) for seat in ("GM", "Red", "Blue")] == [1, 0, 1]
    play("GM", "scene", title="Ten years on")
    play("Red", "act", character="Red Duke", text="Objects")
    assert play.prompts("Blue", "epilogue") == []
