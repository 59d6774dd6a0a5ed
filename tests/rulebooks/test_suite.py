"""Each rulebook that is shipped passes the published suite."""

from pathlib import Path

import pytest
from fuzzing import MORE

from stakes import testing
from stakes.rulebook import Rulebook
from stakes.rulebook.house_rules import EXAMPLES, Rules, example
from stakes.rulebook.lab.bots import Bots
from stakes.rulebook.running import rolls

HERE = Path(__file__).parent


def suite_of(name):
    class Suite(testing.Suite):
        game, rulebook = "rulebook", HERE.parents[1] / "rulebooks" / f"{name}.toml"
        recording = HERE / "recordings" / f"{name}.jsonl"
        tables, moves = MORE, 100

    return Suite


TestCloseCalls = suite_of("close-calls")
TestBlades = suite_of("blades-in-the-dark")
TestFate = suite_of("fate-condensed")
TestIronsworn = suite_of("ironsworn")
TestLasersAndFeelings = suite_of("lasers-and-feelings")
Test24XX = suite_of("24xx")
TestBreathless = suite_of("breathless")
TestBoundByConviction = suite_of("bound-by-conviction")
TestNameYourPrice = suite_of("name-your-price")
TestSealedBids = suite_of("sealed-bids")


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_playtests_shortcuts_give_what_the_long_way_does(name, monkeypatch):
    game = Rulebook()
    quick = game.playtest().tally(game, Rules(example(name)), range(6))
    rules = Rules(f"{example(name)}\n# another program")
    monkeypatch.setattr(Bots, "follows_routine", False)
    monkeypatch.setattr(rolls, "_MOST_SEEN", -1)
    for routine in rules.book.routines.values():
        for ask in routine.asks.values():
            ask.is_steady = False
    assert game.playtest().tally(game, rules, range(6)) == quick
