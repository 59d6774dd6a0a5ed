"""A compiled mechanic gives what the mechanic means, on every throw."""

from itertools import product
from types import SimpleNamespace

import pytest

from stakes.dice.checks import USUAL_DEPTH
from stakes.dice.mechanics import rolling
from stakes.dice.mechanics.compiling import Compiled
from stakes.dice.reading import lines


@pytest.mark.parametrize(
    "text",
    [
        "pool = (size)d3; highest(pool) * 10 + lowest(pool) + count(pool, 2) * size",
        "pool = 3d3; Top: count(pool, 2, 3) = 3 and size > 1\n"
        "Pair: matches(pool) = 2 or not size; Low: otherwise",
        "pool = 3d3kh2; if(size, pool / size, max(pool, 5)) - min(size, 1)",
        "pool = {1d2+2d3}; other = 1d3; count(cancel(pool, other)) + abs(other - pool)",
        "pool = 3d3>=2; pool + max(1, 2) + 1dF",
    ],
)
def test_every_throw(text):
    notation = lines.read(text, ["size"])
    compiled = Compiled(notation, lambda name: lambda context: context.size)
    for size, luck in product(range(4), product(range(3), repeat=4)):

        def dice(luck=luck):
            places = iter(luck)
            return lambda *asked: [
                asked[-1][next(places) % len(asked[-1])] for _ in range(asked[-2])
            ]

        meant = rolling.roll(notation, {"size": size}, dice(), USUAL_DEPTH)
        assert compiled.roll(SimpleNamespace(size=size, memo={}), dice()) == meant.totals[0]
