"""How many foes make a fair fight."""

from bisect import bisect_left
from collections import Counter
from functools import cache
from itertools import cycle, islice
from math import sqrt
from random import Random
from typing import Annotated, NamedTuple

from stakes.games.personae.bots.playtest import MOST_A_SIDE, PersonaePlaytest, Team, team_sheets
from stakes.games.personae.encounters.skirmish import Skirmish, Targets
from stakes.games.personae.house_rules import Rules
from stakes.rules import Malformed, Meta, Name, about, count, listed, quoted
from stakes.rules.cast import original
from stakes.rules.lab import Report, Span, Spans, Study, percent

_FIRST_LOOK_DIVISOR = 10
"""The divisor for a first look at a number of foes, which plays only a share of the fights."""


class Sample(NamedTuple):
    foes: int
    fights: list[Skirmish]

    @property
    def wins(self) -> float:
        return sum(fight.winner == "party" for fight in self.fights) / len(self.fights)

    def falls(self) -> list[Span]:
        parties = zip(*(fight.party for fight in self.fights), strict=True)
        return [
            _span(
                appearances[0].sheet.name,
                sum(not fighter.active for fighter in appearances) / len(appearances),
                len(appearances),
            )
            for appearances in parties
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
        wanted, kinds = self._wanted(), team_sheets(self.foes or ["Bridge guard"])
        leaders = team_sheets(self.beside)
        if (room := MOST_A_SIDE - len(leaders)) < 1 or all(sheet.obstacle for sheet in kinds):
            raise Malformed(f"Give foes who can fight, and room for them among {MOST_A_SIDE}.")

        def setting(foes: int) -> PersonaePlaytest:
            band = (*leaders, *islice(cycle(kinds), foes))
            return PersonaePlaytest(party=self.party, foes=band, targets=self.targets)

        @cache
        def fought(foes: int, fights: int) -> Sample:
            random, playtest = Random(f"{self.seed} {fights}"), setting(foes)
            return Sample(foes, [playtest.fight(rules, random) for _ in range(fights)])

        setting(min(room, len(kinds))).check(rules)
        numbers, glance = range(1, room + 1), self.fights // _FIRST_LOOK_DIVISOR
        most = bisect_left(numbers, True, key=lambda foes: fought(foes, glance).wins < wanted)
        # The glances may have been lucky, so step on until two full looks straddle what is wanted.
        while most > 0 and fought(most, self.fights).wins < wanted:
            most -= 1
        while most < room and fought(most + 1, self.fights).wins >= wanted:
            most += 1
        near = [fought(foes, self.fights) for foes in (most, most + 1) if foes in numbers]
        best = min(near, key=lambda sample: abs(sample.wins - wanted))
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
    best: Sample, near: list[Sample], wanted: float, setting: PersonaePlaytest, rules: Rules
) -> Report:
    fights = len(best.fights)
    falls = sorted(best.falls(), key=lambda span: -span.value)
    margin = _margin(best.wins, fights)
    foes = [sheet.name for sheet in setting.sides(rules)[1]]
    findings = [
        f"Against {count(best.foes, 'foe')}, the party wins {percent(best.wins, 0)} of fights "
        f"(±{margin:.0%}), which is the nearest to {percent(wanted, 0)}.",
        *(
            f"Against {sample.foes}, it wins {percent(sample.wins, 0)}."
            for sample in near
            if sample is not best
        ),
    ]
    if len(kinds := Counter(map(original, foes))) > 1:
        findings.insert(
            1, f"In all, that is {listed(f'{copies} × {kind}' for kind, copies in kinds.items())}."
        )
    if falls[0].value:
        findings.append(f"{falls[0].name} is likeliest to fall, in {percent(falls[0].value, 0)}.")
    if len(near) == 1 and abs(best.wins - wanted) > margin:
        other = "weaker" if best.wins < wanted else "stronger"
        findings.insert(1, f"No other number comes closer. Try {other} foes.")
    by_number = (_span(count(sample.foes, "foe"), sample.wins, fights) for sample in near)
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
            "falls": {span.name: span.value for span in falls},
            "near": [{"count": sample.foes, "wins": sample.wins} for sample in near],
        },
    )


def _margin(share: float, fights: int) -> float:
    """Return Agresti and Coull's 95% margin, which is not 0 where every fight went one way."""
    eased = (share * fights + 2) / (fights + 4)
    return 1.96 * sqrt(eased * (1 - eased) / (fights + 4))


def _span(name: str, share: float, fights: int) -> Span:
    margin = _margin(share, fights)
    return Span(name, share, max(0, share - margin), min(1, share + margin))
