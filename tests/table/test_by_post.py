from random import Random

import pytest
from playing import Play

from stakes.catalogue import find_game
from stakes.files import table_files
from stakes.table import automatic
from stakes.table.table import Opening, Table

BLOCK = {"character": "Red", "against": "Blue", "text": "runs"}


class Timed:
    """Red and Blue at a table whose clock the test moves."""

    def __init__(self, game):
        self.now = 1000.0
        self.table = Table(find_game(game), [], lambda: self.now, Random(1))
        self.table.log.append(self.table.open(Opening(game, "Test", "GM")))
        for name in ("Red", "Blue"):
            self.table.log.append(self.table.join(name))
        self.seats = {seat.name: seat.id for seat in self.table.seats.values()}
        self("GM", "deadline", seconds=100)

    def __call__(self, seat, move, /, **fields):
        self.table.log.append(self.table.move(self.seats[seat], {"move": move, **fields}))

    def wait(self, seconds):
        """Return how many answers were given meanwhile."""
        self.now, before = self.now + seconds, len(self.table.log.entries)
        while entry := automatic.next_entry(self.table):
            self.table.log.append(entry)
        return len(self.table.log.entries) - before

    def clocks(self):
        return [
            (each.seat, each.default, each.due, each.left) for each in self.table.view(1).clocks
        ]

    @property
    def state(self):
        return self.table.view(1).state


@pytest.fixture
def timed():
    timed = Timed("starflower")
    for seat in ("GM", "Red", "Blue"):
        timed(seat, "character", name=seat, qualities=["Vain"])
    timed("Red", "challenge", strength=2, **BLOCK)
    return timed


def test_each_question_has_its_own_clock_and_talk_does_not_move_it(timed):
    timed.wait(30)
    timed("Blue", "say", text="Hm.")
    timed("GM", "challenge", strength=1, **BLOCK | {"character": "GM", "against": "Red"})
    assert timed.clocks() == [("Red", "accept", 1130, None), ("Blue", "accept", 1100, None)]
    assert automatic.wake_at(timed.table, timed.now) == 1100
    assert [timed.wait(each) for each in (69, 1, 29, 1, 1000)] == [0, 1, 0, 1, 0]
    assert timed.state["points"] == {"GM": 6, "Red": 6, "Blue": 9}


def test_a_pause_stops_the_clock_and_an_undo_restarts_it(timed):
    timed.wait(60)
    timed("Blue", "pause")
    assert (timed.wait(5000), timed.clocks()) == (0, [("Blue", "accept", None, 40)])
    timed("Red", "resume")
    assert [timed.wait(each) for each in (39, 1)] == [0, 1]
    timed("GM", "undo")
    assert [timed.wait(each) for each in (99, 1)] == [0, 1]


def test_a_secret_move_and_its_undo_leave_the_clock_alone(timed):
    before = timed.clocks()
    timed.wait(33.3333)
    timed("GM", "npc", name="Poisoner", hidden=True)
    timed.wait(0.0007)
    timed("GM", "undo")
    assert timed.clocks() == before


def test_a_vote_lapses_into_agreement(timed):
    timed("Blue", "accept")
    timed("Red", "compel", against="Blue", quality="Vain", text="preens", strength=1)
    timed("Blue", "reject", reasonable=True)
    assert timed.clocks() == [("GM", "agree", 1100, None)]
    assert (timed.wait(100), timed.state["last"].outcome) == (1, "rejected")


def test_the_usual_defence_and_a_pass():
    fight = Timed("personae")
    fight("Red", "pick", name="Pike")
    fight("Blue", "pick", name="Tam")
    fight("Blue", "dice", dice="typed")
    fight("Red", "challenge", actor="Pike", against="Tam", kind="attack", what="x", skill="Knives")
    assert (fight.clocks()[0][:2], fight.wait(100)) == (("Blue", "Defend"), 1)
    assert (fight.clocks()[0][:2], fight.wait(100)) == (("Blue", "roll for me"), 1)
    auction = Timed("sealed")
    auction("GM", "conflict", text="Who?")
    auction("Red", "bid", amount=3)
    assert (auction.wait(100), auction.state["last"]["winner"]) == (2, "Red")


def test_standing_answers_apply_at_once_are_marked_and_wait_after_an_undo():
    play = Play("starflower", "GM", "Red", "Blue")
    for seat in ("Red", "Blue"):
        play(seat, "character", name=seat, qualities=["Vain"])
    play("Blue", "standing", answers={"reject_up_to": 3, "accept_from": 6})
    play("GM", "standing", answers={"agree": True})
    play.refuses("Did you mean “agree”?", "Red", "standing", answers={"agre": True})
    assert play("Red", "challenge", strength=3, **BLOCK)["last"]["outcome"] == "rejected"
    assert play.story("Red")[-2] == "Blue’s standing answer applies."
    play("GM", "undo")
    assert len(play("Red", "say", text="Well?")["offers"]) == 1
    play("Red", "withdraw")
    assert len(play("Red", "challenge", strength=4, **BLOCK)["offers"]) == 1
    play("Red", "withdraw")
    assert play("Red", "challenge", strength=6, **BLOCK)["last"]["outcome"] == "accepted"
    play("Red", "compel", against="Blue", quality="Vain", text="preens", strength=1)
    assert play("Blue", "reject", reasonable=True)["offers"] == []
    assert "standing_set" not in str(play.log("Red"))


def test_standing_answers_in_the_other_games():
    fight = Play("personae", "GM", "Red", "Blue", seed=1)
    fight("Red", "pick", name="Pike")
    fight("Blue", "pick", name="Tam")
    fight("Blue", "standing", answers={"defend": True})
    at = {"actor": "Pike", "against": "Tam", "what": "x", "skill": "Knives"}
    assert fight("Red", "challenge", kind="attack", **at)["challenges"] == []
    assert len(fight("Red", "challenge", kind="power", **at)["challenges"]) == 1
    assert fight("Blue", "standing", answers={"usual": True})["challenges"] == []
    auction = Play("sealed", "GM", "Red")
    auction("Red", "standing", answers={"bid": 50})
    auction("GM", "conflict", text="Who?")
    assert auction("GM", "pass")["last"]["bids"] == {"GM": None, "Red": 7}


def test_only_its_writer_edits_a_post_and_a_whisper_stays_one():
    play = Play("sealed", "GM", "Red", "Blue")
    position = play.move("Red", "say", text="teh will", to="Blue")["position"]
    for seat, place in (("Blue", position), ("Red", 1), ("Red", 99), ("GM", position)):
        play.refuses("post of your own", seat, "edit_post", position=place, text="mine")
    play("Red", "edit_post", position=position, text="the will")
    post, edit = play.log("Blue")[-2:]
    assert (post["edited"], post["lines"][0]["line"]["quote"]) == (True, "the will")
    play("Red", "edit_post", position=position, text="nothing")
    assert b"will" not in b"".join(table_files.pieces_for_seat(play._table, play._table.seats[3]))
    assert (edit["amends"], "will" in str(play.log("GM"))) == (position, False)
