"""The games with no dice: one by its worked cases, and two beside the same games in Python."""

from itertools import product
from random import Random

import pytest
from playing import Play
from rulebook_table import RulebookTable

from stakes import Refusal

PROMPTS = ("Act", "Be vulnerable", "Be tough", "Work a great feat")


class TestBoundByConviction:
    @pytest.fixture
    def play(self):
        return RulebookTable("bound-by-conviction", "Ana", {"with_a_gm": False}, Ana={}, Bo={})

    def test_tokens_are_earned_before_they_are_spent(self, play):
        play.refuses("cannot pay", "Ana", "attempt", name="Be tough")
        play.make("Ana", "Be vulnerable", prompt="Say too much to the wrong person")
        choices = {"prompt": "Have the right paper"}
        play.refuses("on offer", "Ana", "attempt", name="Be tough", choices=choices)
        play.make("Ana", "Be tough")
        assert play.of("Ana", "tokens", "experience") == (0, 1)

    def test_the_first_advances_are_taken_once_each(self, play):
        play.set("Ana", tokens=1, experience=4)
        play.refuses("cannot pay", "Ana", "attempt", name="Work a great feat")
        play.make("Ana", "Be vulnerable")
        play.make("Ana", "Advance", change="A token")
        assert play.of("Ana", "tokens", "experience") == (3, 0)
        play.set("Ana", experience=15)
        for change in ("A new or changed belief", "A new or changed crime"):
            play.refuses(
                "on offer", "Ana", "attempt", name="Advance", choices={"change": "A token"}
            )
            play.make("Ana", "Advance", change=change)
            play.answer("Ana", words="Something else")
        play.make("Ana", "Advance", change="A token")
        assert play.of("Ana", "tokens", "belief") == (4, "Something else")

    def test_the_villain_cancels_up_to_six(self, play):
        play.set("The table", villains_tokens=3)
        play.set("Ana", tokens=6)
        assert "Villain: kill someone" not in play.buttons("Bo", "attempt")
        play.make("Ana", "Work a great feat")
        play.make("Bo", "Villain: cancel it")
        assert "Villain: kill someone" in play.buttons("Bo", "attempt")
        play.make("Ana", "Work a great feat")
        play.refuses("no more than 6", "Bo", "attempt", name="Villain: cancel it")
        play.make("Ana", "Be tough")
        play.make("Bo", "Villain: cancel it")
        play.make("Ana", "Be tough")
        play.refuses("no more than 6", "Bo", "attempt", name="Villain: cancel it")
        assert (play.of("table", "villains_tokens"), play.of("Ana", "tokens")) == (6, 0)

    def test_how_many_sequences_are_legal(self, play):
        def legal(left, tokens):
            """Counted at the table, once for each number of tokens."""
            return sum(legal(left - 1, after) for after in results[tokens]) if left else 1

        results = {tokens: [] for tokens in range(4)}
        for tokens, prompt in product(results, PROMPTS):
            play.set("Ana", tokens=tokens)
            if prompt in play.buttons("Ana", "attempt"):
                play.make("Ana", prompt)
                results[tokens].append(play.of("Ana", "tokens"))
        assert (legal(3, 0), legal(4, 0)) == (14, 41)


def both(*moves):
    """Make the same move at each table. Return whether it was allowed, on which they must agree."""
    refusals = []
    for move in moves:
        try:
            move()
            refusals.append("")
        except Refusal as refusal:
            refusals.append(refusal.detail)
    assert all(refusals) or not any(refusals), refusals
    return not refusals[0]


@pytest.mark.parametrize("seed", range(3))
def test_sealed_bids_agree_with_the_game_in_python(seed):
    random, seats = Random(seed), ("Ana", "Bo", "Cy", "Di")
    ours = RulebookTable("sealed-bids", "Ana", **{seat: {} for seat in seats})
    theirs = Play("sealed", *seats)
    for _ in range(25):
        ours.make("Bo", "Open a conflict")
        theirs("Bo", "conflict", text="What now?")
        for seat in seats:
            purse = ours.of(seat, "points")
            bid = random.choice([None, random.randint(0, purse), min(purse, 2)])
            ours.answer(seat, bid=bid)
            theirs(seat, "pass") if bid is None else theirs(seat, "bid", amount=bid)
        assert {seat: ours.of(seat, "points") for seat in seats} == theirs.state("Ana")["points"]


@pytest.mark.parametrize("seed", range(3))
def test_naming_a_price_agrees_with_the_starflower_throne(seed):
    random, seats, qualities = Random(seed), ("Ana", "Bo", "Cy"), ["Bold", "Sly", "Rich"]
    ours = RulebookTable("name-your-price", **{seat: {"Qualities": qualities} for seat in seats})
    theirs = Play("starflower", "GM", *seats)
    for seat in seats:
        theirs(seat, "character", name=seat, qualities=qualities)

    def challenge(one, other, strength):
        helping, resisting = (random.sample(qualities, random.randint(0, 3)) for _ in "ab")
        ours.make(one, "Challenge", against=other, helping=helping)
        offer = {"against": other, "text": "Acts", "strength": strength, "qualities": helping}
        offer["character"] = one
        if ours.prompts(one, "answer") and not both(
            lambda: ours.answer(one, strength=strength), lambda: theirs(one, "challenge", **offer)
        ):
            return ours(one, "cancel")
        ours.answer(other, resisting=resisting)
        if random.random() < 0.4 or not both(
            lambda: ours.answer(other, answer="Reject"),
            lambda: theirs(other, "reject", qualities=resisting),
        ):
            ours.answer(other, answer="Accept")
            theirs(other, "accept")
        return None

    def compel(one, other, price):
        offer = {"against": other, "quality": "Sly"}
        if not both(
            lambda: ours.make(one, "Compel", price=price, **offer),
            lambda: theirs(one, "compel", text="Lies", strength=price, **offer),
        ):
            return
        answer = random.choice(["Accept", "Reject"])
        ours.answer(other, answer=answer)
        theirs(other, answer.lower())
        for voter in ("GM", *seats) if answer == "Reject" else ():
            agrees = voter == other or random.random() < 0.8
            if voter != one:
                ours.answer(voter, fair=agrees)
            if theirs.prompts(voter, "vote"):
                theirs(voter, "vote", reasonable=agrees)

    for _ in range(30):
        one, other = random.sample(seats, 2)
        if ours.of(one, "points"):
            random.choice([challenge, compel])(one, other, random.randint(0, 9))
        purses = {seat: ours.of(seat, "points") for seat in seats} | {"GM": 7}
        assert (purses, ours.is_quiet) == (theirs.state()["points"], True)
