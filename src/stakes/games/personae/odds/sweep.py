"""Any two pools, with rerolls and either way of reading the dice.

Dice are revealed face by face, from the top. A side's state is how many of its first throw, its
rerolls and its forced rerolls have come up so far, which is all that decides how many of them
stand. No throw is ever listed.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from math import comb
from typing import Any, NamedTuple


class Hand(NamedTuple):
    dice: int
    bonus: int
    rerolls: int = 0
    forced: int = 0

    @property
    def states(self) -> int:
        return (self.dice - self.rerolls + 1) * (self.rerolls + 1) * (self.forced + 1)


class Result(NamedTuple):
    sign: int
    """1 if the actor's dice are the better, -1 if the reactor's, 0 if they never part."""
    tied: bool
    """The first totals were equal."""
    actor_tops: int
    reactor_tops: int
    """How many dice show the top face. 2 stands for more as well."""


Up = tuple[int, int, int]
Tagged = tuple[Up, int]
Weights = dict[int, int]
"""By how many dice show the top face."""
States = dict[Tagged, int]
Results = dict[tuple[int, bool, int, int], int]
_tally: Callable[[], Any] = partial(defaultdict, int)  # several times as quick to make as a Counter
_OUT = -(10**6)  # below any face, for a side that has no more dice


class _Side:
    def __init__(self, hand: Hand, die: int, summed: int) -> None:
        self.hand, self.die = hand, die
        self.kept = hand.dice - hand.rerolls
        self._steps: dict[tuple[Up, int], list[tuple[int, Up, int, int]]] = {}
        # By first total, then by the total and number of the dice that would break a tie.
        self.heads: dict[int, dict[tuple[int, int], States]] = defaultdict(
            lambda: defaultdict(_tally)
        )
        self._read(summed)

    def standing(self, up: Up) -> int:
        own = up[0] + up[1]
        return min(own, max(1, own - self.hand.forced)) + up[2]

    def completions(self, up: Up, faces: int) -> int:
        """The ways for the dice not yet up to fall, on so many faces."""
        hand = self.hand
        first = hand.dice - up[0] if up[0] < self.kept else 0
        return int(max(0, faces) ** (first + hand.rerolls - up[1] + hand.forced - up[2]))

    def steps(self, up: Up, face: int) -> list[tuple[int, Up, int, int]]:
        """How many more dice stand after this face, the new state, its ways and completions."""
        if (up, face) not in self._steps:
            self._steps[up, face] = list(self._stepping(up, face)) if face > 0 else [(0, up, 1, 1)]
        return self._steps[up, face]

    def _stepping(self, up: Up, face: int) -> Iterator[tuple[int, Up, int, int]]:
        hand, before = self.hand, self.standing(up)
        left, wanted = hand.dice - up[0], self.kept - up[0]
        firsts = [comb(left, n) for n in range(wanted)]
        # Once enough have come up, the rest are the lowest, and it does not matter what they show.
        rest = (comb(left, n) * (face - 1) ** (left - n) for n in range(wanted, left + 1))
        firsts.append(sum(rest) if wanted else 1)
        rerolls, forced = hand.rerolls - up[1], hand.forced - up[2]
        for first, ways in enumerate(firsts, up[0]):
            for own in range(rerolls + 1):
                for theirs in range(forced + 1):
                    now = first, up[1] + own, up[2] + theirs
                    if completions := self.completions(now, face - 1):
                        all_ways = ways * comb(rerolls, own) * comb(forced, theirs)
                        yield self.standing(now) - before, now, all_ways, completions

    def _read(self, summed: int) -> None:
        bonus = self.hand.bonus
        reading: dict[tuple[Up, int, int], int] = {((0, 0, 0), 0, bonus): 1}
        for face in range(self.die, 0, -1):
            after: dict[tuple[Up, int, int], int] = _tally()
            for (up, tops, total), weight in reading.items():
                room = summed - self.standing(up)
                for more, now, ways, _ in self.steps(up, face):
                    tag = min(more, 2) if face == self.die else tops
                    if more > room:
                        head = self.heads[total + room * face][face + bonus, more - room]
                        head[now, tag] += weight * ways
                    else:
                        after[now, tag, total + more * face] += weight * ways
            reading = after
        for (up, tops, total), weight in reading.items():
            self.heads[total][_OUT, 0][up, tops] += weight

    def masses(self) -> dict[int, dict[tuple[int, int], Weights]]:
        """The weight of each head's throws, by their top faces."""
        found: dict[int, dict[tuple[int, int], Weights]] = {}
        for total, heads in self.heads.items():
            found[total] = {key: _tally() for key in heads}
            for key, states in heads.items():
                faces = key[0] - self.hand.bonus - 1
                for (up, tops), weight in states.items():
                    found[total][key][tops] += weight * self.completions(up, faces)
        return found


def sweep(
    actor: Hand, reactor: Hand, die: int, summed: int, break_ties: bool
) -> tuple[Counter[Result], list[dict[int, int]]]:
    """The weight of each result, and of each side's first totals."""
    sides = _Side(actor, die, summed), _Side(reactor, die, summed)
    mine, theirs = (side.masses() for side in sides)
    firsts = [{t: _summed(m.values()) for t, m in side.items()} for side in (mine, theirs)]
    results: Results = _tally()
    _unequal(results, firsts[0], firsts[1], tied=False)
    level: dict[int, list[tuple[States, States]]] = defaultdict(list)
    for total in mine.keys() & theirs.keys():
        if not break_ties:
            _add(results, 0, True, firsts[0][total], firsts[1][total])
            continue
        _unequal(results, mine[total], theirs[total], tied=True)
        for key in mine[total].keys() & theirs[total].keys():
            if key[0] == _OUT:
                _add(results, 0, True, mine[total][key], theirs[total][key])
            else:
                level[key[0]].append((sides[0].heads[total][key], sides[1].heads[total][key]))
    _in_step(results, sides[0], sides[1], level)
    totals = [{total: sum(tops.values()) for total, tops in side.items()} for side in firsts]
    return Counter({Result(*key): weight for key, weight in results.items()}), totals


def _add(results: Results, sign: int, tied: bool, mine: Weights, theirs: Weights) -> None:
    for my_tops, weight in mine.items():
        for their_tops, other in theirs.items():
            results[sign, tied, my_tops, their_tops] += weight * other


def _unequal(
    results: Results, mine: Mapping[Any, Weights], theirs: Mapping[Any, Weights], tied: bool
) -> None:
    """Count every pair whose keys differ as a win for the greater."""
    my_lower: Weights = _tally()
    their_lower: Weights = _tally()
    nothing: Weights = {}
    for key in sorted(mine.keys() | theirs.keys()):
        my_own, their_own = mine.get(key, nothing), theirs.get(key, nothing)
        _add(results, 1, tied, my_own, their_lower)
        _add(results, -1, tied, my_lower, their_own)
        for tops, weight in my_own.items():
            my_lower[tops] += weight
        for tops, weight in their_own.items():
            their_lower[tops] += weight


def _summed(each_one: Iterable[Weights]) -> Weights:
    whole: Weights = _tally()
    for weights in each_one:
        for tops, weight in weights.items():
            whole[tops] += weight
    return whole


def _in_step(
    results: Results,
    actor: _Side,
    reactor: _Side,
    level: Mapping[int, list[tuple[States, States]]],
) -> None:
    """Follow the pairs that are still level, total by total, until one side has more dice there."""
    pairs: dict[Tagged, States] = {}
    lowest = min(actor.hand.bonus, reactor.hand.bonus)
    for total in range(max(level, default=lowest), lowest, -1):
        after: dict[Tagged, States] = defaultdict(_tally)
        for (up, tops), row in pairs.items():
            their_states: dict[int, States] = defaultdict(_tally)
            their_masses: dict[int, Weights] = defaultdict(_tally)
            for (other, other_tops), weight in row.items():
                for more, now, ways, completions in reactor.steps(
                    other, total - reactor.hand.bonus
                ):
                    their_states[more][now, other_tops] += weight * ways
                    their_masses[more][other_tops] += weight * ways * completions
            my_masses: dict[int, Weights] = defaultdict(_tally)
            for more, now, ways, completions in actor.steps(up, total - actor.hand.bonus):
                my_masses[more][tops] += ways * completions
                for state, weight in their_states[more].items():
                    after[now, tops][state] += weight * ways
            _unequal(results, my_masses, their_masses, tied=True)
        for mine, theirs in level.get(total, ()):
            for state, weight in mine.items():
                for facing, each in theirs.items():
                    after[state][facing] += weight * each
        pairs = after
    for (_, tops), row in pairs.items():
        for (_, other_tops), weight in row.items():
            results[0, True, tops, other_tops] += weight
