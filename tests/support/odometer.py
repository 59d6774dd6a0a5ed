"""Every way that some dice could fall."""

from collections import Counter
from fractions import Fraction
from math import prod

from stakes.dice.typed_rolls import roll


class TooMany(Exception):
    pass


class Odometer:
    """Stands in for the dice, and turns through every way that they could fall."""

    def __init__(self):
        self.path, self.at = [], 0

    def choice(self, faces):
        if self.at == len(self.path):
            self.path.append([0, len(faces)])
        self.at += 1
        return faces[self.path[self.at - 1][0]]

    def turn(self):
        while self.path and self.path[-1][0] + 1 == self.path[-1][1]:
            self.path.pop()
        if self.path:
            self.path[-1][0] += 1
        self.at = 0
        return bool(self.path)


def every_roll(expression, depth, most=300):
    dice, chances = Odometer(), Counter()
    for _ in range(most):
        verdict = roll(expression, dice, depth).verdict
        total = int(verdict) if verdict.lstrip("-").isdigit() else verdict
        chances[total] += Fraction(1, prod(sides for _, sides in dice.path))
        if not dice.turn():
            return chances
    raise TooMany
