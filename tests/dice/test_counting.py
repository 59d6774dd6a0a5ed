"""Exact odds against known figures, against every possible roll, and against icepool."""

from fractions import Fraction
from functools import reduce
from operator import add

import icepool
import pytest
from fuzzing import MORE
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from odometer import TooMany, every_roll

import stakes
from stakes.dice.checks import require_countable, require_rollable
from stakes.dice.effort import MOST_PLAIN_WORK, Work
from stakes.dice.reading.typed import parse
from stakes.dice.typed_rolls import roll

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40 * MORE)


@pytest.mark.parametrize(
    ("spellings", "mean"),
    [
        (
            ["4d6kh3", "4D6 KH3", "4d6k3", "4d6d1", "4d6dl", " 4 d 6 d ", "(2×2)d(7−1)k3"],
            "15869/1296",
        ),
        (["2d20kh1+5", "2d20kh + 5", "5+{d20,d20}k"], "753/40"),
        (["{1d6,1d8}kh1"], "251/48"),
        (["{2d6+1d8+1d10}kh2"], "527/45"),
        (["2d6ro<=2", "2d6ro1ro2", "2d6r≤2"], "25/3"),
        (["2d6ro<2"], "47/6"),
        (["4d6rr1"], "16"),
        (["4d20/4"], "81/8"),
        (["-5d10", "−5d10", "0-5d10", "---5d10"], "-55/2"),
        (["3dFrr-1", "3dFrr=-1", "3d2=>2"], "3/2"),
        (["d%"], "101/2"),
        (["(1+2)d6", "\uff13\uff44\uff16"], "21/2"),
        (["(1d4)d6"], "35/4"),
        (["(1d20+5)>=15"], "11/20"),
        (["-7/2", "1d1-5"], "-4"),
        (["6/(2*1d2-3)", "0d6", "3d6kh0"], "0"),
        (["2d6kh5"], "7"),
    ],
)
def test_means(spellings, mean):
    assert {stakes.odds(each).mean for each in spellings} == {Fraction(mean)}


@pytest.mark.parametrize(
    ("expression", "value", "chance"),
    [
        ("3d6kh1 vs 2d6kh1", 1, "3667/7776"),
        ("4dF", 0, "19/81"),
        ("8d10>=8", 0, "5764801/100000000"),
        ("8d10cs>=8", 0, "5764801/100000000"),
        ("2d6!k1", 6, "11/36"),
        ("2d6!k1", 7, "0"),
        ("2d6!!k1", 10, "67/1296"),
    ],
)
def test_chances(expression, value, chance):
    assert stakes.odds(expression).chance(value) == Fraction(chance)


@pytest.mark.parametrize(
    ("expression", "why"),
    [
        ("d1!", "never stop"),
        ("3d6!>=1", "never stop"),
        ("d2rr1!!", "never stop"),
        ("d(1d4)!", "never stop"),
        ("1d6rr<=6", "never stop"),
        ("1d4rr<3rr3rr4", "never stop"),
        ("(5-10)d10", "-5 dice"),
        ("(1d4-2)d10", "-1 dice"),
        ("1d0", "at least 1 side"),
        ("1d6/(1d2-1)", "divide by zero"),
        ("1d6/1dF", "divide by zero"),
        ("(4/0)d6", "divide by zero"),
        ("999999d999999", "at most 1,000 dice"),
        ("600d6 vs 600d6", "at most 1,000 dice"),
        ("(100d20)d6", "at most 1,000 dice"),
        ("1d9999999", "1,000,000 sides"),
        ("(" * 51 + "1" + ")" * 51, "50 levels"),
        ("1+" * 1001 + "1", "2,000 letters"),
        ("999999999*999999999", "15 digits"),
        ("", "ends too soon"),
        ("3d", "At letter 3 of “3d▸”: it ends too soon. Give the sides, as in 3d6."),
        ("1 0d6", "Join the parts"),
        ("(1d6", "Close the bracket"),
        ("4d6ro", "Say which faces"),
        ("{1d6+2}kh1", "only plain dice"),
        ("1 vs 2 vs 3", "Only two"),
    ],
    ids=lambda value: value[:20],
)
def test_rolling_and_counting_refuse_the_same_things(expression, why):
    for attempt in (stakes.odds, lambda text: roll(text, None)):
        with pytest.raises(stakes.Refusal) as refusal:
            attempt(expression)
        assert why in refusal.value.detail


@pytest.mark.parametrize(
    "expression",
    ["1000d1000", "1000d100kh500", "500d6!kh9", "99d99*99d99", "200d99dh1dl1", "(1d900)d(1d900)"],
)
def test_what_is_too_large_to_count_says_so(expression):
    with pytest.raises(stakes.Refusal, match="too large to count exactly"):
        stakes.odds(expression)


def test_notes_say_where_other_rollers_differ():
    assert "Roll20 would take in the 2s as well" in stakes.odds("2d6ro<2").notes[0]
    assert "write “rr”" in stakes.odds("2d6r1").notes[0]
    assert "at most 3 times" in stakes.odds("2d6!", depth=3).notes[0]
    assert stakes.odds("2d6ro<=2").notes == ()


@pytest.mark.parametrize(
    ("expression", "advice"), [("2d6>=7", "(2d6)>=7"), ("2d6d6", "(2d6)d6"), ("2d4!>=3", "!cs>=8")]
)
def test_a_note_follows_what_was_probably_meant_otherwise(expression, advice):
    assert advice in stakes.odds(expression).notes[0]


def joined(*parts):
    return st.tuples(*(st.sampled_from(p) if isinstance(p, list) else p for p in parts)).map(
        "".join
    )


keeps = st.lists(st.sampled_from(["kh", "kh2", "kl", "kl2", "dl", "dh", "k3", "d2"]), max_size=2)
selections = joined(keeps.map("".join), ["", "", "cs>=2", "cs1", "cs<3", "t3f1"])
plain = joined(
    ["", "2", "2", "3", "(1d2)", "(1d3-1)"],
    ["d2", "d2", "d3", "d4", "dF", "d(1d2+1)"],
    ["", "", "", "ro1", "ro>=2"],
    ["", "", "!", "!", "!!", "!>=3", "!!=1", "!1", "min2", "max2"],
)
expressions = st.recursive(
    st.one_of(
        joined(plain, selections),
        joined(["{"], plain, ["+"], plain, ["}"], selections),
        st.sampled_from(["2", "-3"]),
    ),
    lambda inner: st.one_of(
        joined(["(", "-("], inner, ["+", "-", "*", "/"], inner, [")"]),
        joined(["ceil((", "round(("], inner, [")/2)", ")/-3)"]),
        joined(["{"], st.lists(inner, min_size=2, max_size=3).map(",".join), ["}"], selections),
    ),
    max_leaves=3,
)


@seeded
@given(expressions, st.integers(0, 2))
def test_counting_agrees_with_every_possible_roll(expression, depth):
    try:
        (size,) = require_rollable(parse(expression).sides, depth)
        rolled = every_roll(expression, depth)
    except (TooMany, stakes.Refusal):
        assume(False)
    counted = stakes.odds(expression, depth)
    assert {value: counted.chance(value) for value in counted.weights} == rolled
    assert size.low <= min(rolled) <= max(rolled) <= size.high


kinds = st.tuples(
    st.integers(1, 7),
    st.sampled_from([4, 6, 10]),
    st.sampled_from(["", "", "ro<=2", "rr1", "rr3"]),
    st.booleans(),
)


@seeded
@given(st.lists(kinds, min_size=1, max_size=2), st.integers(0, 3), st.integers(0, 3), st.booleans())
def test_counting_agrees_with_icepool(parts, highest, lowest, counting):
    dice = []
    for number, sides, reroll, compounds in parts:
        die = icepool.d(sides)
        if reroll:
            faces = [1, 2] if reroll == "ro<=2" else [int(reroll[-1])]
            die = die.reroll(faces, depth=1 if reroll == "ro<=2" else "inf")
        dice += [die.explode(depth=2) if compounds else die] * number
    assume(highest + lowest < len(dice))
    kept = icepool.Pool(dice)[lowest : len(dice) - highest]
    theirs = kept.keep_outcomes(lambda face: face >= 4).size() if counting else kept.sum()
    pool = reduce(add, (f"+{n}d{sides}{reroll}{'!!' * again}" for n, sides, reroll, again in parts))
    ours = stakes.odds(f"{{{pool[1:]}}}dh{highest}dl{lowest}{'>=4' * counting}", depth=2)
    assert {value: ours.chance(value) for value in ours.weights} == {
        value: theirs.probability(value) for value in theirs if theirs[value]
    }


@pytest.mark.parametrize("expression", ["4d6!dl1", "10d10!kh5", "1000d20", "100d10!", "10d(1d100)"])
def test_large_but_ordinary_expressions_are_within_the_limits(expression):
    require_countable(parse(expression).sides, 10, Work(MOST_PLAIN_WORK))
    assert require_rollable(parse(expression).sides, 10)[0].work < 2e9
