"""What every game shares: talk, undo, absence, pauses, dice and house rules."""

import pytest
from personae_table import Bridge
from playing import Play

from stakes import Refusal
from stakes.table.story import transcript
from stakes.table.story.paragraphs import paragraphs

BLOCK = {"character": "Duelist", "against": "Spy", "text": "slips past", "strength": 3}


@pytest.fixture
def play():
    play = Play("starflower", "GM", "Red", "Blue")
    play("Red", "character", name="Duelist")
    play("Blue", "character", name="Spy")
    play("Red", "challenge", **BLOCK)
    return play


@pytest.mark.parametrize("name", ["red", " RED ", "\uff32ed", "Re\u200bd", "Red\u202e"])
def test_seat_names_are_unique_however_they_are_written(play, name):
    with pytest.raises(Refusal, match="already called “Red”"):
        play.join(name)


def test_a_table_has_32_seats():
    play = Play("sealed", "GM", *map(str, range(31)))
    with pytest.raises(Refusal, match="at most 32 seats"):
        play.join("One more")


def test_a_whisper_leaves_no_trace_for_anyone_else(play):
    before = play.view("GM"), play.log("GM")
    play("Red", "say", text="the orchard", to="blue")
    assert (play.view("GM"), play.log("GM")) == before
    assert play.log("Blue")[-1]["lines"][0]["line"]["quote"] == "the orchard"
    play("GM", "say", text="Well?")
    assert [entry["position"] for entry in play.log("GM")] == list(range(1, 8))


def test_undo_passes_over_talk_joining_and_away_marks(play):
    play("Blue", "accept")
    play("Red", "say", text="wrong button?")
    play.join("Green")
    play("Green", "away", away=True)
    state = play("GM", "undo")
    assert (state["points"], len(state["offers"])) == (dict.fromkeys(state["points"], 7), 1)
    assert play.view("GM")["seats"][-1]["away"]
    assert [entry["position"] for entry in play.log("Red") if entry["undone"]] == [7]
    assert play.log("Red")[-1]["undoes"] == [7]


def test_an_answer_to_an_undone_offer_never_lands_on_a_newer_one(play):
    play("GM", "undo")
    assert play("Red", "challenge", **BLOCK)["offers"][0]["id"] == 2
    play.refuses("Offer 1 is not open", "Blue", "accept", offer=1)


def test_a_players_undo_is_a_request(play):
    assert play("Red", "undo")["offers"]
    play("GM", "decline_undo")
    play("Red", "undo")
    (prompt,) = play.prompts("GM", "undo")
    assert prompt["about"] == "Red asks to take back a move"
    play("Blue", "accept")
    play.refuses("no longer the latest", "GM", "undo", **prompt["given"])


def test_undoing_a_secret_is_a_secret(play):
    before = play.view("Red"), play.log("Red")
    play("GM", "npc", name="Poisoner", hidden=True)
    assert play("GM", "undo")["hidden"] == {}
    assert (play.view("Red"), play.log("Red")) == before


def test_undo_reaches_all_the_way_back():
    play = Play("sealed")
    for _ in range(150):
        play("GM", "scene")
    for scene in range(150, 0, -1):
        assert play.move("GM", "undo")["scene"] == scene
    play.refuses("no move to take back", "GM", "undo")


def test_the_same_dice_never_come_back():
    play = Bridge({"skills": [{"name": "Strike", "rating": 40, "attribute": "sta"}]})
    for seat in ("GM", "Red"):
        play(seat, "dice", dice="server")
    play.strike()
    thrown = set()
    for _ in range(3):
        play("GM", "answer")
        thrown |= {line for line in play.story() if line.startswith("Warden throws")}
        assert play("GM", "undo")["last"] is None
    assert len(thrown) == 3


def test_typed_dice_are_checked_and_can_be_taken_back_or_left_to_the_server():
    play = Bridge()
    play.strike()
    play("GM", "answer")
    play.refuses("has not asked you", "GM", "faces", faces=[1, 1])
    play.refuses("Throw 3 dice: you gave 2", "Red", "faces", faces=[1, 1])
    play.refuses("cannot show 11", "Red", "faces", faces=[1, 1, 11])
    play.throw([1, 1, 1])
    play("GM", "undo")
    play("Red", "throw")
    assert play("GM", "dice", dice="server")["last"]


def test_the_gm_answers_for_a_seat_only_while_it_is_away_and_visibly(play):
    play.refuses("for Blue to answer", "GM", "accept")
    play.refuses("only while they are away", "GM", "accept", **{"for": "Blue"})
    play.refuses("only mark yourself", "Red", "away", seat="Blue", away=True)
    play("GM", "away", seat="Blue", away=True)
    play.refuses("Only the GM", "Red", "accept", **{"for": "Blue"})
    play.refuses(
        "only while they are away", "GM", "act", character="Spy", text="x", **{"for": "Blue"}
    )
    assert play("GM", "accept")["points"]["Blue"] == 10
    assert play.story("Blue")[-2] == "GM answers for Blue, who is away."


def test_house_rules_change_between_conflicts(play):
    play.refuses("between conflicts", "GM", "rules", rules={"discount": 2})
    play("GM", "cancel")
    play.refuses("Did you mean “discount”?", "GM", "rules", rules={"discont": 2})
    play.refuses("must be never or session", "GM", "rules", rules={"refresh": "daily"})
    play.refuses("Only the GM", "Red", "rules", rules={"discount": 2})
    assert play.move("GM", "rules", rules={"Starting points": "9"})["rules"]["starting_points"] == 9
    play.join("Green")
    assert play.state()["points"]["Green"] == 9


def test_a_pause_is_anonymous_and_stops_all_but_talk_undo_and_cancelling(play):
    play("Blue", "pause")
    assert play.log("GM")[-1]["seat"] is None
    play.refuses("paused", "Blue", "accept")
    play("Red", "say", text="Let us skip that.")
    play("GM", "cancel")
    play("GM", "undo")
    play("Red", "resume")
    assert play("Blue", "accept")["last"]["paid"] == 3


def test_a_transcript_leaves_out_corrections_and_rule_changes():
    play = Play("starflower", "GM", "Red", rules={"min_strength": 1})
    play("GM", "purse", seat="Red", points=3)
    play("GM", "rules", rules={"insist": True})
    play("Red", "say", text="So be it.")
    assert "House rules in play. Least strength: 1." in play.story()
    table = play._table
    assert transcript.markdown(table, paragraphs(table.log, table.seats[1])).split("\n\n")[2:] == [
        "**Red**",
        "> So be it.\n",
    ]
