"""What is kept from one move to the next must be just what would be built afresh."""

import json
from collections import Counter

import msgspec
import pytest
from fuzzing import MORE, Fuzzed

from stakes.core.dependency_cache import DependencyCache, remembered
from stakes.core.moves import PromptSource
from stakes.core.seats import Seat
from stakes.games.starflower.state import State
from stakes.rules import replace
from stakes.service.presenter import Presenter
from stakes.web.live.cards import Selection
from stakes.web.live.parts import OpenParts, Parts

SEAT = Seat(1, "GM", "gm")


def on_the_page(parts, presenter, seat, wants):
    known = presenter.known(seat)
    top = parts.top(known, presenter.outline(known.state), frozenset())
    return msgspec.json.encode([top, parts.frame(known, wants)])


@pytest.mark.parametrize("seed", range(MORE))
@pytest.mark.parametrize("game", ["personae", "sealed", "starflower"])
def test_kept_views_and_pages_are_the_same_as_fresh_ones(game, seed):
    play = Fuzzed(game, seed)
    kept = Presenter(play.table)
    parts = Parts("t", kept)
    for _ in range(150):
        play.step()
        seat = play.random.choice(play.state.present).id  # so each misses some moves
        assert json.loads(kept.view(seat)) == json.loads(msgspec.json.encode(play.table.view(seat)))
        wants = play.random.choice(
            [OpenParts(), OpenParts(True, Selection()), OpenParts(cast=Selection("a"))]
        )
        fresh = Presenter(play.table)
        expected = on_the_page(Parts("t", fresh), fresh, seat, wants)
        assert on_the_page(parts, kept, seat, wants) == expected
        buttons = parts.frame(kept.known(seat), OpenParts()).prompts
        for move in {
            key.partition(" ")[0] for key, sent in buttons.items() if b'"cut"' in bytes(sent)
        }:
            opened = parts.frame(kept.known(seat), OpenParts(form=move)).prompts
            assert [*opened] == [*buttons]


def test_talk_rebuilds_no_prompt_and_a_move_only_some(monkeypatch):
    play, built, building = Fuzzed("starflower", 0), Counter(), PromptSource.prompts

    def counting(source, *given):
        built[source.move.__name__] += 1
        return building(source, *given)

    def rebuilt_by(**move):
        play.log.append(play.table.move(2, move))
        built.clear()
        presenter.view(2)
        return set(built)

    monkeypatch.setattr(PromptSource, "prompts", counting)
    presenter = Presenter(play.table)
    assert {"Act", "Challenge", "Say"} <= rebuilt_by(move="character", name="Spy")
    assert rebuilt_by(move="say", text="Hello.") == set()
    acting = rebuilt_by(move="act", character="Spy", text="Hides.")
    assert ("Challenge" in acting, "Act" in acting) == (True, False)


def test_a_part_is_remembered_while_the_rest_changes():
    calls = Counter()

    @remembered
    def part(state, seat):
        calls["part"] += 1
        return state.session

    memory = DependencyCache([lambda state, seat: (part(state, seat), state.scene)], SEAT, [False])
    state = State()
    for changes, result, worked_out in [
        ({}, (1, 1), 1),
        ({"scene": 2}, (1, 2), 1),
        ({"session": 2}, (2, 2), 2),
    ]:
        state = replace(state, **changes)
        assert (memory.results(state, False), calls["part"]) == ([result], worked_out)


def test_a_part_is_remembered_while_its_further_arguments_stay_equal():
    asked = []

    @remembered
    def part(state, seat, parity):
        asked.append(parity)
        return parity

    memory = DependencyCache([lambda state, seat: part(state, seat, [state.scene % 2])], SEAT, [0])
    results = [memory.results(State(scene=scene), False)[0] for scene in (1, 3, 4, 6)]
    assert (results, asked) == ([[1], [1], [0], [0]], [[1], [0]])


def test_a_rule_that_copies_the_whole_state_depends_on_all_of_it():
    memory = DependencyCache([lambda state, seat: replace(state, paused=True).scene], SEAT, [False])
    assert [memory.results(State(scene=scene), False)[0] for scene in (1, 2)] == [1, 2]


def test_nothing_stale_is_kept_after_a_fault_in_a_game():
    builds = [lambda state, seat: state.scene, lambda state, seat: 1 / (state.scene - 2)]
    memory, first = DependencyCache(builds, SEAT, [False, False]), State()
    assert memory.results(first, False) == [1, -1]
    with pytest.raises(ZeroDivisionError):
        memory.results(replace(first, scene=2), False)
    assert memory.results(first, False) == [1, -1]
