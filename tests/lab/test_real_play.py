import json

import pytest
from playing import Play

from stakes.files import table_files


@pytest.fixture
def report(run, tmp_path):
    def figures(play):
        file = tmp_path / "table.json"
        file.write_bytes(b"".join(table_files.pieces_for_seat(play._table, play._table.seats[2])))
        assert run(f"report {file}")[0] == 0
        return json.loads(run(f"report {file} --json")[1])

    return figures


def test_a_table_that_accepts_everything_stands_out_and_undone_moves_do_not_count(report):
    play = Play("starflower", "GM", "Red", "Blue")
    for seat in ("Red", "Blue"):
        play(seat, "character", name=seat)
    for one, other in [("Red", "Blue"), ("Blue", "Red")] * 10:
        play(one, "challenge", character=one, against=other, text="runs", strength=3)
        play(other, "reject")
        play("GM", "undo")
        play(other, "accept")
    found = report(play)
    accepted = found["figures"]["accepted"]
    assert (found["challenges"], accepted["value"], accepted["verdict"]) == (20, 1, "higher")
    assert 0 < accepted["low"] < accepted["high"] < 1
    assert found["figures"]["strength"]["value"] == 3


def test_faces_are_counted_with_real_dice_apart(report):
    play = Play("personae", "GM", "Red", seed=1)
    play("Red", "pick", name="Pike")
    play("Red", "dice", dice="typed")
    play("GM", "roll", dice="60d6ro1")
    for _ in range(20):
        play(
            "Red",
            "challenge",
            actor="Pike",
            kind="interaction",
            what="x",
            skill="Sneak",
            one_off=True,
        )
        play("GM", "answer", difficulty=0)
        play("Red", "faces", faces=[9, 9, 8])
    found = report(play)
    counts = {(each["sides"], each["typed"]): each["counts"] for each in found["faces"]}
    assert counts[10, True] == [0] * 7 + [20, 40, 0]
    assert sum(counts[10, False]) == 40
    assert sum(counts[6, False]) > 60
    verdicts = [each.rpartition(", ")[2] for each in found["findings"][1:]]
    assert verdicts == [
        "so nothing looks wrong.",
        "too few to judge. That takes 50.",
        "which is worth a second look.",
    ]


def test_a_table_where_nothing_has_happened_says_so(report):
    assert report(Play("sealed", "GM", "Red"))["findings"] == ["No conflicts are settled yet."]


def test_a_short_personae_table_is_held_against_bots_that_played_as_little(report):
    play = Play("personae", "GM", "Red", seed=1)
    play("Red", "pick", name="Pike")
    for _ in range(2):
        play("Red", "challenge", actor="Pike", kind="interaction", what="x", skill="Sneak")
        play("GM", "answer", difficulty=50)
    play("Red", "challenge", actor="Pike", kind="interaction", what="x", skill="Sneak")
    found = report(play)
    assert found["challenges"] == 2
    assert found["figures"]["successes"] == {
        "value": 0,
        "of": 2,
        "verdict": "within",
        "low": 0,
        "high": 1,
    }
