"""What the language says holds at the table: by post, under undo, in secret and for bots."""

import json
import re
from fractions import Fraction

import pytest
from playing import Play
from rulebook_table import RulebookTable

from stakes.catalogue import find_game, rules_text
from stakes.lab.page.drafts import Draft, review
from stakes.rulebook.house_rules import Rules, example
from stakes.rulebook.lab import odds
from stakes.rulebook.lab.characters import first_sheet

NIGHT_SHIFT = "\n".join(re.findall("```toml\n(.*?)```", rules_text(find_game("rulebook")), re.S))
NERVE = 'title = "A"\n[resources.Nerve]\nstart = 2\n'


def table(text, *seats, **more):
    return RulebookTable(text, **{seat: {} for seat in seats or ("Ana",)}, **more)


def test_a_cost_is_refused_if_it_cannot_be_paid_and_given_back_if_the_move_is_called_off():
    play = table(NERVE + '[moves.Go]\ncost = "nerve -= 2"\nask.Hard = { who = "gm" }\nroll = "1d6"')
    play.make("Ana", "Go")
    assert play.of("Ana", "nerve") == 0
    play("Ana", "cancel")
    play.make("Ana", "Go")
    play.answer("GM")
    play.throw(3)
    assert (
        play.prompts("Ana", "attempt")[0]["blocked"] == "It costs Nerve −2, which Ana cannot pay."
    )
    play.refuses("cannot pay", "Ana", "attempt", name="Go")


def test_words_show_a_value_as_the_move_leaves_it():
    play = table(
        NERVE
        + '[moves.Go]\nroll = "1d6"\noutcome."1+" = { text = "{nerve} left", do = "nerve -= 1" }'
    )
    play.make("Ana", "Go")
    play.throw(3)
    assert "1 left" in str(play.log("Ana"))


def test_an_opening_is_told_with_no_foes():
    play = table('opening = "Rain."\n' + NERVE + "[moves.Go]")
    play("GM", "quick_start")
    assert "Rain." in str(play.log("Ana"))
    play.refuses("already", "GM", "quick_start")


def test_a_roll_that_is_too_dear_to_count_is_played():
    text = NERVE + '[moves.Go]\nroll = "ours = 300d20; other = 300d20; count(cancel(ours, other))"'
    play = Play("rulebook", "GM", "Ana", rulebook=text)
    play("Ana", "character", sheet={"name": "Ash"})
    assert "too many dice" in play.preview("Ana", "attempt", name="Go")["lines"][0]
    assert (play("Ana", "attempt", name="Go")["attempts"], play.story()[-1][:-1].isdigit()) == (
        [],
        True,
    )


def test_a_spend_goes_as_far_as_its_max():
    play = table(
        NERVE.replace("2", "300") + '[moves.Go]\nask.Burn = { max = 200, cost = "nerve -= 1" }'
    )
    play.make("Ana", "Go", burn=200)
    assert play.of("Ana", "nerve") == 100


def test_a_start_can_be_rolled():
    play = table(NERVE.replace("2", '"3d6"') + "[moves.Go]")
    play.throw([6, 5, 1])
    assert play.of("Ana", "nerve") == 12


@pytest.mark.parametrize(
    "endless",
    [
        '[moves.Go]\ndo = "nerve = 9; while 1: nerve += 1"',
        "[moves.Go]\ndo = 'nerve = 9; make \"Go\"'",
    ],
)
def test_an_endless_move_is_called_off_and_changes_nothing(endless):
    play = table(NERVE + endless)
    play.make("Ana", "Go")
    assert (play.is_quiet, play.of("Ana", "nerve"), "cannot settle" in play.told()) == (
        True,
        2,
        True,
    )


def test_triggers_that_set_each_other_off_end():
    text = 'title = "A"\n[resources]\nUp = { max = 1, at_max.do = "up = 0; down += 1" }\n'
    play = table(
        text + 'Down = { max = 1, at_max.do = "down = 0; up += 1" }\n[moves.Go]\ndo = "up += 1"'
    )
    play.make("Ana", "Go")
    assert play.is_quiet


def test_a_spend_after_the_roll_is_counted_only_where_it_can_be_paid():
    def clean(luck):
        rules = Rules(example("close-calls"), (("starting_luck", luck),))
        rows = odds.report(rules, first_sheet(rules.book)).data()["moves"][0]["rows"]
        return [row["outcomes"]["Clean"] for row in rows if "Second chance" in row["label"]]

    assert (clean(0), clean(2)) == ([Fraction(5, 12)], [Fraction(5, 12) * Fraction(7, 6)])


def test_a_sheet_to_try_that_cannot_be_read_has_no_odds():
    reviewed = review(
        Draft(example("close-calls"), {"name": "A", "ratings": {"knacks": {"grit": 9}}})
    )
    assert (reviewed.odds, "from 0 to 3" in reviewed.objections[0]) == (None, True)


class TestTheGuidesGame:
    @pytest.fixture
    def play(self):
        play = RulebookTable(NIGHT_SHIFT)
        for seat in ("Ana", "Bo"):
            play.join(seat)
            play.seats.append(seat)
            play(seat, "character", sheet={"name": seat, "words": {"Job": "Porter"}})
            play.throw([1, 2, 3], [6, 6, 6], [1, 1, 1])
            play.answer(seat)
        return play

    def test_a_playbook_gives_and_ratings_are_rolled(self, play):
        assert play.of("Ana", "keys", "height", "pallor", "kit") == (
            2,
            6,
            18,
            {"Master key": {"uses": 2}},
        )

    def test_a_dealt_card_is_its_owners_secret_and_is_used_up(self, play):
        play.make("Ana", "Draw an omen")
        play.throw(4)
        assert play.of("Ana", "hand", "fright", seat="Ana") == ({"The moth": {"rating": 5}}, 1)
        assert "hand" not in json.dumps(play.state("Bo")).lower()
        play.make("Bo", "Draw an omen")
        play.refuses("1 to 3", "Bo", "faces", faces=[4])

    def test_sealed_answers_are_kept_from_everyone_until_the_last(self, play):
        before = {}
        for vote in (True, False):
            play.make("Ana", "Vote to flee")
            play.answer("Ana", flee=vote)
            before[vote] = [play.story(seat)[-1] for seat in ("Bo", "GM")]
            play.answer("Bo", flee=False)
        assert before[True] == before[False] == ["Ana has answered."] * 2

    def test_the_game_can_end_and_an_undo_reopens_it(self, play):
        play.set("The table", dawn=5)
        play.make("Ana", "Rummage")
        play.throw(1)
        play.refuses("game is over", "Bo", "attempt", name="Peek")
        play("GM", "undo")
        play("GM", "cancel")
        assert (play.state()["ended"], play.of("table", "dawn")) == (False, 5)

    def test_pressing_ones_luck(self, play):
        play.make("Ana", "Creep further")
        for face, again in ((4, True), (5, False)):
            play.throw(face)
            play.answer("Ana", again=again)
        assert play.story()[-1] == "You get 9 paces in."

    def test_an_answer_tapped_twice_does_not_land_on_the_next_question(self, play):
        play.make("Ana", "Creep further")
        play.throw(4)
        again = play.prompts("Ana", "answer")[0]["given"]
        play("Ana", "answer", **again)
        play.throw(4)
        play.refuses("Look again", "Ana", "answer", **again)

    def test_a_standing_answer_spares_the_gm(self, play):
        play("GM", "standing", answers={"usual": True})
        play.make("Ana", "Face it")
        assert (play.prompts("GM", "answer"), len(play.prompts("Ana", "faces"))) == ([], 1)


class TestChangingIt:
    BOOK = (
        'title = "A"\n[house_rules]\nLimit = 5\n[resources.Nerve]\nmax = "limit"\n'
        "[lists.Kit]\nvalues.Uses = {}\n[moves.Go]\n"
        "do = 'nerve += 4; gain kit \"Rope\" with uses = 2'"
    )

    @pytest.fixture
    def play(self):
        play = table(self.BOOK, rules={"limit": 7})
        play.make("Ana", "Go")
        return play

    def test_it_asks_what_became_what_and_carries_the_values(self, play):
        became = {"Limit": "Ceiling", "Nerve": "Calm", "Kit": "Pack", "Uses": "Charges"}
        text = self.BOOK
        for old, new in became.items():
            text = text.replace(old, new).replace(old.lower(), new.lower())
        play("GM", "rulebook", rulebook=text)
        assert play.of("Ana", "nerve") == 4
        asked = play.prompts("GM", "rulebook")[0]["fields"][0]["fields"]
        assert {field["label"] for field in asked} == {f"What became of {old}?" for old in became}
        play("GM", "rulebook", became=became)
        assert play.of("Ana", "calm", "pack") == (4, {"Rope": {"charges": 2}})
        assert play.view("GM")["rules"] == {"ceiling": 7}

    def test_a_house_rule_that_moves_a_sheet_says_so(self, play):
        play("GM", "rules", rules={"limit": 3})
        assert "Nerve 4 of 7 → 3 of 3" in str(play.log("Ana"))
