"""Each lesson reaches its end, from any character and with any luck."""

from contextlib import suppress
from random import Random

import pytest

from stakes.catalogue import find_game
from stakes.core.forms.filling import at_random
from stakes.core.refusal import Refusal
from stakes.games.personae.sheets.ready_made import CHARACTERS
from stakes.table import automatic
from stakes.table.table import Table

FRAIL = {"competence": 2, "prowess": 2, "cunning": 2, "resolve": 2, "knowledge": 2}
OPENINGS = [
    *(("personae", {"move": "pick", "name": each.name}) for each in CHARACTERS[:3]),
    ("personae", {"move": "identity", "name": "Ada", "attributes": FRAIL}),
    ("personae", {"move": "identity", "name": "Ada", "attributes": FRAIL, "toughness": "minor"}),
    ("starflower", {"move": "pick", "name": "Wren"}),
    ("starflower", {"move": "character", "name": "Ada"}),
    ("sealed", {"move": "pass"}),
]


def learn(game, opening, seed):
    """Answers at random, and otherwise challenges someone. Returns the table at the end."""
    table, random = Table(find_game(game), [], lambda: 0.0, Random(seed)), Random(seed)
    table.log.append(table.open_practice("Practice"))
    table.log.append(table.join("Learner"))
    for _ in range(300):
        while entry := automatic.next_entry(table, hurry=True):
            table.log.append(entry)
        if table.log.knowledge.truth.arrangements.cue == len(table.game.lesson):
            return table
        prompts = table.prompts(table.seats[3])
        acting = [each for each in prompts if each.move in ("challenge", "conflict", "end_turn")]
        prompt = random.choice([each for each in prompts if each.waiting] or acting or prompts)
        body, opening = opening or at_random(prompt, random), None
        with suppress(Refusal):
            if entry := table.move(3, body):
                table.log.append(entry)
    raise AssertionError(f"The lesson stalls with seed {seed}.")


def guidance(table):
    return str([getattr(e, "words", "") for entry in table.log.entries for e in entry.events])


@pytest.mark.parametrize(("game", "opening"), OPENINGS)
def test_a_lesson_reaches_its_end_and_leaves_the_learner_able_to_play_on(game, opening):
    for seed in range(8):
        table = learn(game, opening, seed)
        own = (each for each in table.prompts(table.seats[3]) if not each.blocked)
        assert {"challenge", "conflict"} & {each.move for each in own}


def test_a_learner_is_told_what_befell_them_and_is_lent_a_quality():
    assert any("That went badly" in guidance(learn(*OPENINGS[4], seed)) for seed in range(9))
    assert "Qualities cut both ways" in guidance(learn(*OPENINGS[6], 0))
    assert any("needs a Quality" not in guidance(learn(*OPENINGS[5], seed)) for seed in range(4))
