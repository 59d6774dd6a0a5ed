"""A table from before secret parts were parted. Each of its secrets has the word SECRET."""

import shutil
from pathlib import Path

import pytest
from playing import Play

from stakes.files import table_files


@pytest.fixture
def play(tmp_path):
    stored = Path(__file__).with_name("formats") / "secrets-2.json"
    return Play.open(shutil.copy(stored, tmp_path))


def texts(play, seat):
    return {page["title"]: page.get("text", "") for page in play.notebook(seat)}


def test_its_secrets_reach_no_player_and_stay_with_the_gm(play):
    for title in ("Saga", "Saga (2)", "Letter"):
        play("GM", "show_page", title=title)
    red, gm = (
        b"".join(table_files.pieces_for_seat(play._table, play._seat(each)))
        for each in ("Red", "GM")
    )
    assert "SECRET" not in str([red, play.log("Red"), play.notebook("Red"), play.view("Red")])
    for word in ("foe", "remark", "callout", "link", "forgery", "trap"):
        assert f"SECRET {word}".encode() in gm
    assert texts(play, "Red") | {"Saga": ""} == {
        "Inn": "Warm.",
        "Letter": "Come alone.",
        "Old mill": "It grinds by night.\n\nAsk the steward at [[Inn|the inn]].",
        "Saga": "",
        "Saga (2)": "The end.",
    }
    assert [page["title"] for page in play.notebook("GM")].count("Letter") == 1


def test_its_handouts_read_as_they_were_shown_and_its_undos_stand(play):
    lines = [told["line"] for entry in play.log("Red") for told in entry["lines"]]
    handouts = [(line["page"], line["quote"]) for line in lines if line.get("recall") == "handout"]
    assert handouts == [("Mill", "It grinds."), ("Letter", "Come alone.")]
    assert play.state()["characters"] == {}


def test_the_gms_copy_of_a_handout_can_be_changed_and_shown_again(play):
    play("GM", "page", title="Letter", text="Come armed. %%SECRET forgery%%")
    play("GM", "show_page", title="Letter")
    shown = texts(play, "Red")
    assert (shown["Letter"], shown["Letter (earlier)"]) == ("Come armed.", "Come alone.")


def test_the_gms_download_restores_the_same_notebook(play, tmp_path):
    play("Red", "page", title="Old mill", text="It creaks by night. Ask the steward.")
    play("GM", "hide_page", title="Inn")
    (file := tmp_path / "gm.json").write_bytes(
        b"".join(table_files.pieces_for_seat(play._table, play._seat("GM")))
    )
    restored = Play.open(file)
    assert [restored.notebook(seat) for seat in ("GM", "Red")] == [
        play.notebook(seat) for seat in ("GM", "Red")
    ]
