"""Each rulebook that is shipped passes the published suite."""

from pathlib import Path

from fuzzing import MORE

from stakes import testing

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
