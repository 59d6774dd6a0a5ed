"""Undo takes back a move and what rests on it, and nothing else."""

from random import Random

import msgspec
import pytest
from fuzzing import MORE, Fuzzed
from playing import Play

from stakes.core.refusal import Refusal
from stakes.core.table_events import DiceLanded
from stakes.rulebook.house_rules import example
from stakes.table.entry import Entry
from stakes.table.moves.undo import Undone
from stakes.table.table import Table

# These change who is at the table, which no undo touches. The last two read how far play has got.
NEVER = {"undo", "away", "remove", "hand_over", "pause", "dice", "bot", "add_bot", "let_in"}
NEVER |= {"session", "prepare_scene"}


class Loaded(Random):
    def __init__(self, entry):
        landed = (it for it in entry.events if isinstance(it, DiceLanded) and not it.typed)
        self.faces = (face for throw in landed for face in throw.faces)

    def randint(self, least, most):
        return min(next(self.faces, least), most)


def as_if_never_made(game, entries, requests, move):
    """A table at which each later request is sent afresh, and struck out if it then differs."""

    def struck(number):
        striking = Entry(0.0, (Undone(1, ()),), undoes=(len(replayed),))
        replayed.extend([entries[number], striking])
        lost.add(number)

    def doings(entry):
        return msgspec.json.encode([event for event in entry.events if not event.survives_undo])

    replayed, lost = entries[:move], set()
    struck(move)
    for number, entry in enumerate(entries[move + 1 :], move + 1):
        table = Table(game, [*replayed], lambda: 0.0, Loaded(entry))
        try:
            again = table.move(*requests[number]) if entry.changes_game else entry
        except Refusal:
            again = None
        replayed.append(entry) if again and doings(again) == doings(entry) else struck(number)
    return Table(game, replayed, lambda: 0.0, Random()), lost


@pytest.mark.parametrize("game", ["sealed", "starflower", "personae", "rulebook"])
def test_undo_gives_what_a_replay_without_the_move_gives(game):
    stayed = fell = 0
    for seed in range(10 * MORE):
        play, requests = Fuzzed(game, seed), {}
        play.never, play.wanted = NEVER, {"conflict", "cancel"}
        for attempt in play.steps(90):
            if attempt.body["move"] not in NEVER and isinstance(play.attempt(attempt), Entry):
                requests[len(play.log.entries) - 1] = attempt.seat, attempt.body
        entries, gm = [*play.log.entries], play.state.gm
        for move in [*play.log.standing_moves(gm)][1 : 10 : 1 if game == "sealed" else 2]:
            expected, lost = as_if_never_made(play.game, entries, requests, move)
            if any(event.reopens_thread for number in lost for event in entries[number].events):
                continue  # then bids that have been seen are all made again
            undoing = play.fork()
            undo = undoing.table.move(
                gm.id, {"move": "undo", "back_to": play.log.position(gm, move)}
            )
            undoing.log.append(undo)
            assert {*undo.undoes} == lost, (seed, move)
            for seat in play.table.seats:
                assert undoing.log.knowledge.of(seat) == expected.log.knowledge.of(seat)
            fell += len(lost) - 1
            stayed += sum(each.changes_game for each in entries[move:]) - len(lost)
    assert min(stayed, fell) >= 5


@pytest.fixture
def court():
    play = Play("starflower", "GM", "Red", "Blue")
    play("Red", "character", name="Duelist")
    play("Blue", "character", name="Spy", secret_qualities=["Poisoner"])
    return play


def latest(play):
    return play.view("GM")["position"]


def test_another_seats_bid_stays_and_the_undone_one_is_asked_for_again():
    play = Play("sealed", "GM", "Red", "Blue")
    play("GM", "conflict", text="Who drives?")
    play("Red", "bid", amount=1)
    slip = latest(play)
    play("Blue", "bid", amount=4)
    play("GM", "undo", back_to=slip)
    assert play.view("GM")["waiting"] == ["GM", "Red"]
    play("Red", "bid", amount=2)
    assert play("GM", "pass")["last"]["bids"] == {"GM": None, "Red": 2, "Blue": 4}


def test_secret_notes_and_a_hidden_npc_outlast_the_undoing_of_an_action(court):
    court("Red", "act", character="Duelist", text="slips")
    slip = latest(court)
    court("Blue", "edit", name="Spy", secret_notes="I serve the queen.")
    court("GM", "npc", name="Lurker", hidden=True)
    state = court("GM", "undo", back_to=slip)
    assert (state["actions"], [*state["hidden"]]) == ([], ["Lurker"])
    assert state["characters"]["Spy"]["secret_notes"] == "I serve the queen."


def test_a_changed_rulebook_outlasts_a_move_that_had_marked_a_sheet():
    text = example("close-calls")
    play = Play("rulebook", "GM", "Red", rulebook=text)
    name = play.prompts("Red", "pick")[0]["fields"][0]["options"][0]["value"]
    play("Red", "pick", name=name)
    play("Red", "adjust", name=name, now={"harm": 2})
    slip = latest(play)
    play("GM", "rulebook", rulebook=text.replace('title = "', 'title = "New ', 1))
    state = play("GM", "undo", back_to=slip)
    assert (state["title"][:4], state["characters"][name]["resources"]["Harm"]) == ("New ", 0)


def test_when_a_secret_goes_everyone_hears_only_of_what_they_had_seen(court):
    court("GM", "npc", name="Lurker", hidden=True, secret_notes="A spy")
    slip = latest(court)
    court("GM", "reveal", name="Lurker")
    assert "Lurker" not in court("GM", "undo", back_to=slip)["characters"]
    assert court.story("Red")[-2:] == [
        "Enter Lurker.",
        "Taken back with it: GM’s move: Enter Lurker.",
    ]


def test_a_move_is_named_by_what_it_did_and_not_by_a_side_effect(court):
    court("Red", "challenge", character="Duelist", against="Spy", text="pours", strength=2)
    assert "Duelist challenges" in court.prompts("GM", "undo")[0]["note"]
    court("Blue", "reject", qualities=["Poisoner"])
    court("GM", "undo")
    assert court.story("Red")[-1].startswith("GM takes back Blue’s move: Blue rejects.")
