"""One side's dice, revealed face by face from the top. No throw is ever listed.

A state is how many dice of the first throw, and of each reroll, have come up so far. That alone
decides how many of them stand, since a reroll only ever compares dice. So the table's own rule is
asked, of dice that show 1 if they have come up and 0 if not.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import product
from math import comb, prod
from typing import Any, NamedTuple

from stakes.games.personae import read_dice
from stakes.games.personae.read_dice import Faces, Pool, Reroll

Up = tuple[int, ...]
Tagged = tuple[Up, int]
"""A state, and how many dice show the top face. 2 stands for more as well."""
States = dict[Tagged, int]
Totals = tuple[int, ...]
Weights = dict[tuple[int, Totals], int]
"""By how many dice show the top face, and by the totals of some dice to come."""
tally: Callable[[], Any] = partial(defaultdict, int)  # several times as quick to make as a Counter
OUT = -(10**6)
"""Below any total, for a side that has no more dice."""


class Hand(NamedTuple):
    dice: int
    bonus: int = 0
    rerolls: tuple[Reroll, ...] = ()
    """Its own, and then those forced on it."""
    ignored: int = 0

    @classmethod
    def of(cls, mine: Pool, theirs: Pool) -> "Hand":
        rerolls = (each.of(mine.dice) for each in (*mine.rerolling(False), *theirs.rerolling(True)))
        ignored = read_dice.ignored(mine.dice, theirs.armour)
        return cls(mine.dice, mine.bonus, tuple(each for each in rerolls if each.count), ignored)

    @property
    def kept(self) -> int:
        """Once so many of the first throw have come up, the rest are thrown away unseen."""
        first = self.rerolls[0] if self.rerolls else Reroll(0)
        return self.dice - (0 if first.forced or first.keep_better else first.count)

    @property
    def spread(self) -> int:
        return prod(each.count + 1 for each in self.rerolls)

    @property
    def states(self) -> int:
        return (self.kept + 1) * self.spread

    def lying(self, throw: Callable[[int, int], Faces]) -> Faces:
        """Given the faces of each throw, by its place and its number of dice."""
        faces = throw(0, self.dice)
        for place, reroll in enumerate(self.rerolls, 1):
            faces = reroll.after(faces, throw(place, reroll.count))
        return faces


@lru_cache(maxsize=100_000)
def _standing(hand: Hand, up: Up) -> int:
    faces = hand.lying(lambda place, dice: (1,) * up[place] + (0,) * (dice - up[place]))
    return sum(faces[hand.ignored :])


class HandOdds:
    def __init__(self, hand: Hand, die: int, summed: int) -> None:
        self.hand, self.die = hand, die
        self._kept, self._counts = hand.kept, [each.count for each in hand.rerolls]
        self.standing: Callable[[Up], int] = cache(partial(_standing, hand._replace(bonus=0)))
        self.steps, self._to_come = cache(self._steps), cache(self._coming)
        self.heads: dict[int, dict[int, dict[int, States]]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(tally))
        )
        """By first total, then by the total and the number of the dice that would break a tie."""
        self._read(summed)

    def weights(self, total: int, dice: int, states: States, skip: int, look: int) -> Weights:
        """For states with so many `dice` at this total: the `look` dice after the first `skip`."""
        found: Weights = tally()
        known = (total,) * max(0, min(look, dice - skip))
        wanted = max(0, total - self.hand.bonus - 1), max(0, skip - dice), look - len(known)
        for (up, tops), weight in states.items():
            for totals, ways in self._to_come(up, *wanted).items():
                found[tops, known + totals] += weight * ways
        return found

    def _completions(self, up: Up, faces: int) -> int:
        """The ways for the dice not yet up to fall, on so many faces."""
        first = self.hand.dice - up[0] if up[0] < self._kept else 0
        return int(faces ** (first + sum(self._counts) - sum(up[1:])))

    def _coming(self, up: Up, face: int, skip: int, look: int) -> dict[Totals, int]:
        """The same for the dice not yet up, which show this face at most."""
        if not (look and face):
            return {(): self._completions(up, face)}
        found: dict[Totals, int] = tally()
        for more, now, ways in self.steps(up, face):
            known = (face + self.hand.bonus,) * max(0, min(look, more - skip))
            rest = self._to_come(now, face - 1, max(0, skip - more), look - len(known))
            for totals, weight in rest.items():
                found[known + totals] += ways * weight
        return found

    def _steps(self, up: Up, face: int) -> list[tuple[int, Up, int]]:
        """How many more dice stand after this face, the new state, and its ways."""
        return list(self._stepping(up, face)) if face > 0 else [(0, up, 1)]

    def _stepping(self, up: Up, face: int) -> Iterator[tuple[int, Up, int]]:
        before, left, wanted = self.standing(up), self.hand.dice - up[0], self._kept - up[0]
        firsts = [comb(left, n) for n in range(wanted)]
        rest = (comb(left, n) * (face - 1) ** (left - n) for n in range(wanted, left + 1))
        firsts.append(sum(rest) if wanted else 1)
        rerolls = (
            [(had + n, comb(count - had, n)) for n in range(count - had + 1)]
            for count, had in zip(self._counts, up[1:], strict=True)
        )
        for each in product(enumerate(firsts, up[0]), *rerolls):
            now, ways = zip(*each, strict=True)
            if face > 1 or self._completions(now, 0):
                yield self.standing(now) - before, now, prod(ways)

    def _read(self, summed: int) -> None:
        bonus, start = self.hand.bonus, (0,) * (1 + len(self._counts))
        reading: dict[tuple[Up, int, int], int] = {(start, 0, bonus): 1}
        for face in range(self.die, 0, -1):
            after: dict[tuple[Up, int, int], int] = tally()
            for (up, tops, total), weight in reading.items():
                room = summed - self.standing(up)
                for more, now, ways in self.steps(up, face):
                    tag = min(more, 2) if face == self.die else tops
                    if more > room:
                        head = self.heads[total + room * face][face + bonus][more - room]
                        head[now, tag] += weight * ways
                    else:
                        after[now, tag, total + more * face] += weight * ways
            reading = after
        for (up, tops, total), weight in reading.items():
            self.heads[total][OUT][0][up, tops] += weight
