"""How many foes make a fair fight."""

from bisect import bisect_left
from collections import Counter
from functools import cache
from itertools import cycle, islice
from math import sqrt
from random import Random
from typing import Annotated, NamedTuple

from stakes.games.personae.bots.playtest import MOST_A_SIDE, PersonaePlaytest, Team, side_of
from stakes.games.personae.encounters.skirmish import Skirmish, Targets
from stakes.games.personae.house_rules import Rules
from stakes.rules import Malformed, Meta, Name, about, count, listed, quoted
from stakes.rules.cast import original
from stakes.rules.lab import Report, Span, Spans, Study, percent

_GLANCE = 10
"""A first look at a number of foes plays one in so many of the fights."""


class Fought(NamedTuple):
    foes: int
    fights: list[Skirmish]

    @property
    def wins(self) -> float:
        return sum(each.winner == "party" for each in self.fights) / len(self.fights)

    def falls(self) -> list[Span]:
        parties = zip(*(each.party for each in self.fights), strict=True)
        return [
            _span(it[0].sheet.name, sum(not each.active for each in it) / len(it), len(it))
            for it in parties
        ]


class Balance(Study[Rules], tag="balance"):
    """How many foes give a party the chance of winning that you want."""

    title, question, slow = "A fair fight", "How many foes are fair?", True
    rules_used = ("base_vitality", "inoperative_at", "criticals")
    shown_first = ("party", "foes", "beside", "win")
    party: Annotated[
        Team, about("Party", "Sheet files or ready-made names. If none, the first four.")
    ] = ()
    foes: Annotated[
        Team, about("Foes", "The same. Several are added in turn. If none, bridge guards.")
    ] = ()
    beside: Annotated[Team, about("Beside", "Foes who are always there, such as a leader.")] = ()
    win: Annotated[Name, about("The party’s chance", "Such as 70% or 0.7.")] = "70%"
    targets: Annotated[Targets, about("Targets", "Whom everyone picks to attack.")] = "random"
    fights: Annotated[
        int, Meta(ge=100, le=100_000), about("Fights", "For each of the nearest numbers.")
    ] = 1_000
    seed: Annotated[int, Meta(ge=0, le=1_000_000_000), about("Seed")] = 1

    def run(self, rules: Rules) -> Report:
        wanted, kinds = self._wanted(), side_of(self.foes or ["Bridge guard"])
        leaders = side_of(self.beside)
        if (room := MOST_A_SIDE - len(leaders)) < 1 or all(each.obstacle for each in kinds):
            raise Malformed(f"Give foes who can fight, and room for them among {MOST_A_SIDE}.")

        def setting(foes: int) -> PersonaePlaytest:
            band = (*leaders, *islice(cycle(kinds), foes))
            return PersonaePlaytest(party=self.party, foes=band, targets=self.targets)

        @cache
        def fought(foes: int, fights: int) -> Fought:
            random, playtest = Random(f"{self.seed} {fights}"), setting(foes)
            return Fought(foes, [playtest.fight(rules, random) for _ in range(fights)])

        setting(min(room, len(kinds))).check(rules)
        numbers, glance = range(1, room + 1), self.fights // _GLANCE
        most = bisect_left(numbers, True, key=lambda n: fought(n, glance).wins < wanted)
        # The glances may have been lucky, so step on until two full looks straddle what is wanted.
        while most > 0 and fought(most, self.fights).wins < wanted:
            most -= 1
        while most < room and fought(most + 1, self.fights).wins >= wanted:
            most += 1
        near = [fought(n, self.fights) for n in (most, most + 1) if n in numbers]
        best = min(near, key=lambda each: abs(each.wins - wanted))
        return _report(best, near, wanted, setting(best.foes), rules)

    def _wanted(self) -> float:
        written = self.win
        try:
            chance = float(written.rstrip("% ").replace(",", "."))
        except ValueError:
            chance = 0
        chance /= 100 if chance > 1 or "%" in written else 1
        if not 0 < chance < 1:
            raise Malformed(f"“win” must be a chance such as 70% or 0.7, not {quoted(written)}.")
        return chance


def _report(
    best: Fought, near: list[Fought], wanted: float, setting: PersonaePlaytest, rules: Rules
) -> Report:
    fights, falls = len(best.fights), sorted(best.falls(), key=lambda each: -each.value)
    margin, foes = _margin(best.wins, fights), [each.name for each in setting.sides(rules)[1]]
    findings = [
        f"Against {count(best.foes, 'foe')}, the party wins {percent(best.wins, 0)} of fights "
        f"(±{margin:.0%}), which is the nearest to {percent(wanted, 0)}.",
        *(f"Against {it.foes}, it wins {percent(it.wins, 0)}." for it in near if it is not best),
    ]
    if len(kinds := Counter(map(original, foes))) > 1:
        findings.insert(1, f"In all, that is {listed(f'{n} × {it}' for it, n in kinds.items())}.")
    if falls[0].value:
        findings.append(f"{falls[0].name} is likeliest to fall, in {percent(falls[0].value, 0)}.")
    if len(near) == 1 and abs(best.wins - wanted) > margin:
        other = "weaker" if best.wins < wanted else "stronger"
        findings.insert(1, f"No other number comes closer. Try {other} foes.")
    by_number = (_span(count(it.foes, "foe"), it.wins, fights) for it in near)
    return Report(
        tuple(findings),
        notes=(
            f"Bots fought each {fights:,} times. ± is a 95% interval.",
            *setting.assumptions(rules),
        ),
        charts=(
            Spans("The party’s chance", tuple(by_number), percentages=True),
            Spans(f"Who falls, against {best.foes}", tuple(falls), percentages=True),
        ),
        data=lambda: {
            "count": best.foes,
            "wins": best.wins,
            "margin": margin,
            "foes": foes,
            "falls": {each.name: each.value for each in falls},
            "near": [{"count": each.foes, "wins": each.wins} for each in near],
        },
    )


def _margin(share: float, fights: int) -> float:
    """Agresti and Coull's, which is not 0 where every fight went one way."""
    eased = (share * fights + 2) / (fights + 4)
    return 1.96 * sqrt(eased * (1 - eased) / (fights + 4))


def _span(name: str, share: float, fights: int) -> Span:
    margin = _margin(share, fights)
    return Span(name, share, max(0, share - margin), min(1, share + margin))
