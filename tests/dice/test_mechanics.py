"""Mechanics against known figures, against every throw, and against plain Python."""

import json
import re
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from fuzzing import MORE
from odometer import TooMany, every_roll

import stakes
from stakes.dice.mechanics.gallery import GALLERY
from stakes.dice.report import swept
from stakes.dice.typed_rolls import roll

BLADES = "pool = 3d6; critical: count(pool, 6) >= 2; full: highest(pool) = 6; "
BLADES += "partial: highest(pool) >= 4; bad: otherwise"


def chances(text, depth=10):
    found = stakes.odds(text, depth)
    return {value: found.chance(value) for value in found.weights}


@pytest.mark.parametrize(
    ("text", "result", "chance"),
    [
        (BLADES, "critical", "2/27"),
        (BLADES, "Partial", "49/108"),
        (
            "action = 1d6+2; risk = 2d10; strong: action > highest(risk)\n"
            "weak: action > lowest(risk); miss: otherwise",
            "strong",
            "139/600",
        ),
        ("pool = 5d10; matches(pool)", 2, "153/250"),
        (
            "attack = 3d6; guard = 2d6; (highest(attack) > highest(guard)) + "
            "(highest(attack, 2) > highest(guard, 2))",
            2,
            "1445/3888",
        ),
        (
            "action = 3d6; danger = 2d6; left = cancel(action, danger); "
            "max(1, highest(left)) + max(0, count(left, 6) - 1)",
            7,
            "385/7776",
        ),
        ("skill = 1d2; pool = (skill + 1)d6; count(pool)", 3, "1/2"),
        ("kept = 3; 4d6kh(kept)", 18, "7/432"),
        ("kept = 1d2; 2d6kh(kept)", 6, "2/9"),
        ("lost = 0 - 1; {2d6+1d8}dl(lost)", 20, "1/288"),
        ("nn = 1d3 - 1; if(nn = 0, 0, 6 / nn)", 6, "1/3"),
        ("aa = 1d6; (aa + 1) >= 5 + 2", 1, "1/6"),
        ("aa = 1d6; aa = 6", 1, "1/6"),
        ("aa = 1d6; aa != 6 and aa <> 1", 1, "2/3"),
        ("; ".join(f"d_{n} = 1d20" for n in range(30)) + "; d_0 > 10 or d_29 > 10", 1, "3/4"),
        ("pool = 200d6; count(pool, 6) = 0", 1, str(Fraction(5, 6) ** 200)),
    ],
    ids=lambda it: str(it)[:30],
)
def test_chances(text, result, chance):
    assert stakes.odds(text).chance(result) == Fraction(chance)


def nth(faces, place):
    return faces[place - 1] if 0 < place <= len(faces) else 0


PYTHON = {
    "highest": lambda pool, place=1: nth(sorted(pool, reverse=True), place),
    "lowest": lambda pool, place=1: nth(sorted(pool), place),
    "count": lambda pool, *at: sum(not at or at[0] <= face <= at[-1] for face in pool),
    "matches": lambda pool: max(Counter(pool).values(), default=0),
    "only": lambda pool, *at: [face for face in pool if at[0] <= face <= at[-1]],
    "cancel": lambda pool, other: [*(Counter(pool) - Counter(other)).elements()],
    "when": lambda condition, one, other: one if condition else other,
}


def some_dice(random, depth):
    if depth <= 0 or random.random() < 0.5:
        return random.choice(["aa", "bb"])
    if random.random() < 0.5:
        return f"cancel({some_dice(random, depth - 1)}, {some_dice(random, depth - 1)})"
    return f"only({some_dice(random, depth - 1)}, {a_number(random, depth - 2)}, 3)"


def a_number(random, depth):
    """Written so that it is nearly Python too. «» marks dice that are used as a number."""
    if depth <= 0:
        return str(random.randint(0, 3))
    forms = [
        *("highest(D)", "highest(D, N)", "lowest(D)", "lowest(D, N)", "matches(D)", "«D»"),
        *("count(D)", "count(D, N)", "count(D, N, N)", "max(N, N)", "min(N, N, N)", "if(N, N, N)"),
        *("(N + N)", "(N - N)", "(N * N)", "(N / 2)", "(N > N)", "(N == N)", "(not N)", "abs(N)"),
        *("(N > 1 and N < 3)", "(N > 2 or N < 1)"),
    ]
    parts = {"N": a_number, "D": some_dice}
    return re.sub("[ND]", lambda it: parts[it[0]](random, depth - 1), random.choice(forms))


@pytest.mark.parametrize("seed", range(10))
def test_counting_agrees_with_plain_python_over_every_throw(seed):
    for random in map(Random, range(seed, 300 * MORE, 10)):
        (m, a), (n, b) = ((random.randint(0, 3), random.randint(2, 4)) for _ in "ab")
        formula = f"{a_number(random, 3)} + 10 * {a_number(random, 2)}"
        python = formula.replace("«", "sum(").replace("»", ")").replace("/", "//")
        code = compile(python.replace("if(", "when("), "", "eval")
        throws = product(product(range(1, a + 1), repeat=m), product(range(1, b + 1), repeat=n))
        ways = Counter(eval(code, PYTHON | {"aa": aa, "bb": bb}) for aa, bb in throws)
        text = f"aa = {m}d{a}; bb = {n}d{b}; {re.sub('[«»]', '', formula)}"
        assert chances(text) == {it: Fraction(n, ways.total()) for it, n in ways.items()}, text


@pytest.mark.parametrize("seed", range(5))
def test_counting_agrees_with_every_possible_roll(seed):
    first = ["3d3kh2", "2d2!", "2d2!!", "2d3ro1", "{1d2+2d3}dl1", "2dF", "2d3t3f1", "{1d2+1,1d3}"]
    second = ["2d3", "(1d2)d3", "(count(aa, 2))d2", "1d(1 + highest(aa, 2) * highest(aa, 2))"]
    compared = 0
    for random in map(Random, range(seed, 100 * MORE, 10)):
        lines = [f"aa = {random.choice(first)}", f"bb = {random.choice(second)}"]
        number = re.sub("[«»]", "", a_number(random, 3))
        ending = f"low: {number} < 2; high: aa > bb; level: otherwise"
        text = "\n".join([*lines, random.choice([f"{number} + 1d2", ending])])
        try:
            assert every_roll(text, 1, 800) == chances(text, 1), text
            compared += 1
        except TooMany:
            continue
    assert compared > 4


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("pool = 3d6; hit: pool > 4; miss: pool < 4", "No outcome holds when pool shows "),
        ("pool = 8d6; hit: pool > 8", "when pool shows 1, 1, 1, 1, 1, 1, 1, 1."),
        ("a = 1d6; 2", "two letters or more"),
        ("max = 1d6; 2", "already means something"),
        ("aa = 1d6; aa = 1d8; aa", "named already"),
        ("pool = 3d6; highst(pool)", "Did you mean “highest”?"),
        ("pool = 3d6; highest(pol)", "Did you mean “pool”?"),
        ("pool = 3d6 + 1; highest(pool)", "“pool” is a number, and this reads dice"),
        ("pool = 3d6; count(pool, 1, 2, 3)", "count is written as in"),
        ("skill = 2; skill d6", "as in (skill)d6"),
        ("aa = 1d6; hit: otherwise; miss: aa < 3", "can never happen"),
        ("aa = 1d6; aa + 1; aa", "does nothing"),
        ("aa = 1d3 - 1; 6 / aa", "divide by zero"),
        ("aa = 1d3 - 2; (aa)d6", "-1 dice"),
        ("aa = 1d6 +\nbb = aa * cc\nbb", "number. Line 2. At letter 6 of “aa * ▸cc”"),
        ("aa = 999999999; bb = aa * aa; bb", "15 digits"),
        ("pool = 200d20; matches(pool)", "too large to count exactly"),
        ("aa = 1d999; bb = 1d999; cc = aa * bb; cc / aa + bb", "too large to count exactly"),
    ],
)
def test_a_fault_names_its_cause(text, why):
    with pytest.raises(stakes.Refusal) as refusal:
        stakes.odds(text)
    assert why in refusal.value.detail


def test_a_gap_is_refused_before_any_roll_falls_in_it():
    with pytest.raises(stakes.Refusal, match="No outcome holds"):
        roll("pool = 3d6; hit: pool > 3", Random(1))


def test_the_commands_take_a_mechanic(run):
    counted = json.loads(run(f"odds '{BLADES.replace('bad', 'never: 0; bad')}' --json")[1])
    assert (counted["outcomes"]["never"], counted["outcomes"]["bad"]) == ("0", "1/8")
    rolled = json.loads(run(f"roll '{BLADES}' --seed 3 --json")[1])
    faces = [die["value"] for die in rolled["thrown"][0]["dice"]]
    assert (faces, rolled["outcome"]) == ([2, 5, 5], "partial")


def test_a_sweep_gives_each_values_own_odds():
    found = swept(f"size = 3; {BLADES.replace('3d6', '(size)d6')}", 10, "size=1..4").data()["sweep"]
    assert [it["outcomes"]["bad"] for it in found.values()] == [Fraction(1, 2**n) for n in found]
    for text, sweep in GALLERY.values():
        assert swept(text, 10, sweep).exhibits if sweep else stakes.odds(text).mean
