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

Revealed = tuple[int, ...]
StateWithTops = tuple[Revealed, int]
"""A state, and how many dice show the top face. 2 stands for more as well."""
States = dict[StateWithTops, int]
Totals = tuple[int, ...]
Weights = dict[tuple[int, Totals], int]
"""Numbers of throws, by how many dice show the top face and by the totals of some dice to come."""
tally: Callable[[], Any] = partial(defaultdict, int)  # several times as quick to make as a Counter
OUT = -(10**6)
"""A total below any other, for a side that has no more dice."""


class Hand(NamedTuple):
    dice: int
    bonus: int = 0
    rerolls: tuple[Reroll, ...] = ()
    """The hand's own rerolls, and then those forced on it."""
    ignored: int = 0

    @classmethod
    def of(cls, mine: Pool, theirs: Pool) -> "Hand":
        rerolls = (
            reroll.of(mine.dice) for reroll in (*mine.all_rerolls(False), *theirs.all_rerolls(True))
        )
        ignored = read_dice.ignored(mine.dice, theirs.armour)
        return cls(
            mine.dice, mine.bonus, tuple(reroll for reroll in rerolls if reroll.count), ignored
        )

    @property
    def kept(self) -> int:
        """The number of dice of the first throw that matter. The rest are rerolled unseen."""
        first = self.rerolls[0] if self.rerolls else Reroll(0)
        return self.dice - (0 if first.forced or first.keep_better else first.count)

    @property
    def spread(self) -> int:
        return prod(reroll.count + 1 for reroll in self.rerolls)

    @property
    def states(self) -> int:
        return (self.kept + 1) * self.spread

    def final_faces(self, throw: Callable[[int, int], Faces]) -> Faces:
        """Return the faces after all rerolls. `throw` gives each throw's, by place and size."""
        faces = throw(0, self.dice)
        for place, reroll in enumerate(self.rerolls, 1):
            faces = reroll.after(faces, throw(place, reroll.count))
        return faces


@lru_cache(maxsize=100_000)
def _standing(hand: Hand, up: Revealed) -> int:
    faces = hand.final_faces(lambda place, dice: (1,) * up[place] + (0,) * (dice - up[place]))
    return sum(faces[hand.ignored :])


class HandOdds:
    def __init__(self, hand: Hand, die: int, summed: int) -> None:
        self.hand, self.die = hand, die
        self._kept, self._counts = hand.kept, [reroll.count for reroll in hand.rerolls]
        self.standing: Callable[[Revealed], int] = cache(partial(_standing, hand._replace(bonus=0)))
        self.steps, self._to_come = cache(self._steps), cache(self._count_to_come)
        self.heads: dict[int, dict[int, dict[int, States]]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(tally))
        )
        """The states, by first total, then by the total and number of the dice that break a tie."""
        self._read(summed)

    def weights(self, total: int, dice: int, states: States, skip: int, look: int) -> Weights:
        """Return the weights of the `look` dice after the first `skip`, with `dice` at `total`."""
        weights: Weights = tally()
        known = (total,) * max(0, min(look, dice - skip))
        wanted = max(0, total - self.hand.bonus - 1), max(0, skip - dice), look - len(known)
        for (up, tops), weight in states.items():
            for totals, ways in self._to_come(up, *wanted).items():
                weights[tops, known + totals] += weight * ways
        return weights

    def _completions(self, up: Revealed, faces: int) -> int:
        """Return the ways for the dice not yet up to fall, on so many faces."""
        first = self.hand.dice - up[0] if up[0] < self._kept else 0
        return int(faces ** (first + sum(self._counts) - sum(up[1:])))

    def _count_to_come(self, up: Revealed, face: int, skip: int, look: int) -> dict[Totals, int]:
        """Return the weights of `look` dice after `skip`, of those not yet up, at most `face`."""
        if not (look and face):
            return {(): self._completions(up, face)}
        weights: dict[Totals, int] = tally()
        for added, now, ways in self.steps(up, face):
            known = (face + self.hand.bonus,) * max(0, min(look, added - skip))
            rest = self._to_come(now, face - 1, max(0, skip - added), look - len(known))
            for totals, weight in rest.items():
                weights[known + totals] += ways * weight
        return weights

    def _steps(self, up: Revealed, face: int) -> list[tuple[int, Revealed, int]]:
        """Return each step from a face: how many more dice stand, the new state, and its ways."""
        return list(self._generate_steps(up, face)) if face > 0 else [(0, up, 1)]

    def _generate_steps(self, up: Revealed, face: int) -> Iterator[tuple[int, Revealed, int]]:
        before, left, wanted = self.standing(up), self.hand.dice - up[0], self._kept - up[0]
        firsts = [comb(left, n) for n in range(wanted)]
        rest = (comb(left, n) * (face - 1) ** (left - n) for n in range(wanted, left + 1))
        firsts.append(sum(rest) if wanted else 1)
        rerolls = (
            [(had + n, comb(count - had, n)) for n in range(count - had + 1)]
            for count, had in zip(self._counts, up[1:], strict=True)
        )
        for combination in product(enumerate(firsts, up[0]), *rerolls):
            now, ways = zip(*combination, strict=True)
            if face > 1 or self._completions(now, 0):
                yield self.standing(now) - before, now, prod(ways)

    def _read(self, summed: int) -> None:
        bonus, start = self.hand.bonus, (0,) * (1 + len(self._counts))
        reading: dict[tuple[Revealed, int, int], int] = {(start, 0, bonus): 1}
        for face in range(self.die, 0, -1):
            after: dict[tuple[Revealed, int, int], int] = tally()
            for (up, tops, total), weight in reading.items():
                room = summed - self.standing(up)
                for added, now, ways in self.steps(up, face):
                    tag = min(added, 2) if face == self.die else tops
                    if added > room:
                        head = self.heads[total + room * face][face + bonus][added - room]
                        head[now, tag] += weight * ways
                    else:
                        after[now, tag, total + added * face] += weight * ways
            reading = after
        for (up, tops, total), weight in reading.items():
            self.heads[total][OUT][0][up, tops] += weight
