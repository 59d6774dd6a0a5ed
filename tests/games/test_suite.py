"""Our games pass the suite that we publish."""

from pathlib import Path

from fuzzing import MORE

from stakes import testing

RECORDINGS = Path(__file__).with_name("recordings")


class TestSealed(testing.Suite):
    game, recording = "sealed", RECORDINGS / "sealed.jsonl"
    secrets = {"bid": {}}


class TestStarflower(testing.Suite):
    game, recording = "starflower", RECORDINGS / "starflower.jsonl"
    secrets = {"npc": {"hidden": True}, "import": {"hidden": True}}
    tables = 4 * MORE


class TestPersonae(testing.Suite):
    game, recording = "personae", RECORDINGS / "personae.jsonl"
    secrets = {"import": {"hidden": True}}
    tables = 4 * MORE
