"""Every matchup of pools, side by side."""

from fractions import Fraction
from itertools import starmap
from typing import Annotated

from msgspec import Meta

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.chances import chances, countable, success, successes, work_in_full
from stakes.games.personae.odds.matchups import Matchup
from stakes.games.personae.read_dice import DEGREES, Degree, Pool, Reroll
from stakes.games.personae.studies.challenge import DEGREE_LABELS, DICE_RULES, require_a_reroll
from stakes.rules import (
    TooLarge,
    about,
    count,
    replace,
    signed,
)
from stakes.rules.lab import Axis, Heat, Report, Study, percent

_MOST_WORK = 30_000_000
_Few = Annotated[int, Meta(ge=0, le=20)]


class Grid(Study[Rules], tag="grid"):
    """Every matchup, and what a die is worth against a point."""

    title, question = "Every matchup", "A die or a point?"
    rules_used = DICE_RULES

    dice: Annotated[int, Meta(ge=1, le=20), about("Dice", "Pools from 1 up to this.")] = 10
    lead: Annotated[
        int, Meta(ge=-100, le=100), about("Actor’s lead", "How much more it adds than the reactor.")
    ] = 0

    reroll: Annotated[_Few, about("Actor rerolls", "So many of its lowest dice.")] = 0
    force_reroll: Annotated[_Few, about("Actor forces rerolls", "So many of theirs.")] = 0
    keep_better: Annotated[
        bool, about("Those keep the better", "A forced one keeps the worse.")
    ] = False
    any_die: Annotated[bool, about("Those reach any die")] = False
    armour: Annotated[_Few, about("Reactor’s armour", "It ignores so many dice.")] = 0

    def run(self, rules: Rules) -> Report:
        sizes = range(1, self.dice + 1)
        if rules.summed > 1 and rules.die * self.dice > 240:
            raise TooLarge(
                "With best_two, the grid's dice times the die's sides can be at most 240."
            )
        require_a_reroll(self.keep_better or self.any_die, bool(self.reroll or self.force_reroll))
        shown = [(mine, theirs) for mine in sizes for theirs in sizes]
        one_more = [(self.dice + 1, theirs) for theirs in sizes]
        self._require_countable(shown + one_more, rules)
        plain = self._successes(shown + one_more, self.lead, rules)
        ahead = self._successes(shown, self.lead + 1, rules)
        wins = [[plain[mine, theirs] for theirs in sizes] for mine in sizes]
        die = [
            [plain[mine + 1, theirs] - plain[mine, theirs] for theirs in sizes] for mine in sizes
        ]
        point = [[ahead[mine, theirs] - plain[mine, theirs] for theirs in sizes] for mine in sizes]
        pairs = [list(zip(*rows, strict=True)) for rows in zip(die, point, strict=True)]
        worth = [
            [float(by_die / by_point) if by_point else None for by_die, by_point in row]
            for row in pairs
        ]
        better = sum(by_die > by_point for row in pairs for by_die, by_point in row)
        usual = min(rules.base_rating, self.dice) - 1
        even = wins[usual][usual]
        findings = (
            f"At {count(usual + 1, 'die', 'dice')} each, the actor succeeds {percent(even)} of the "
            f"time. Another die makes that {percent(even + die[usual][usual])}, and another point "
            f"{percent(even + point[usual][usual])}.",
            f"The die is the better buy in {better} of {count(self.dice**2, 'matchup')}.",
        )
        axes = Axis("actor’s dice", sizes), Axis("reactor’s dice", sizes)
        chance = [[float(cell) for cell in row] for row in wins]
        title = f"Success, with a lead of {signed(self.lead)}" if self.lead else "Success"
        heats = (
            Heat(title, *axes, chance, percentages=True, middle=0.5, reach=0.5),
            Heat("What another die is worth, in points", *axes, worth, middle=1),
        )
        degrees = self._degrees(wins, rules)
        graded = [
            degree
            for degree in DEGREE_LABELS
            if degree != "success" and any(map(any, degrees[degree]))
        ]
        degree_heats = (
            Heat(
                DEGREE_LABELS[degree],
                *axes,
                [[*map(float, row)] for row in degrees[degree]],
                True,
                0,
                0.5,
            )
            for degree in graded
        )
        dashes = any(cell is None for row in worth for cell in row)
        notes = ("A dash means that a point changes nothing there.",) if dashes else ()
        data = {"lead": self.lead, "success": wins, "die_gain": die, "point_gain": point}
        return Report(
            findings,
            notes=notes,
            heats=(*heats, *degree_heats),
            data=lambda: data | {"degrees": degrees},
        )

    @property
    def _has_traits(self) -> bool:
        return bool(self.reroll or self.force_reroll or self.armour)

    def _pools(self, matchup: Matchup, lead: int) -> tuple[Pool, Pool]:
        actor = Pool(matchup[0], lead)
        for forced, dice in ((False, self.reroll), (True, self.force_reroll)):
            actor = actor.with_reroll(Reroll(dice, forced, self.keep_better, self.any_die))
        return actor, Pool(matchup[1], armour=self.armour)

    def _require_countable(self, matchups: list[Matchup], rules: Rules) -> None:
        if not (self._has_traits or rules.is_graded):
            return
        cases = [(*self._pools(matchup, self.lead), rules) for matchup in matchups]
        work = 2 * sum(starmap(work_in_full, cases))
        if work > _MOST_WORK or not all(starmap(countable, cases)):
            raise TooLarge(
                f"With these traits and rules, {self.dice} dice are too many to count. Try fewer."
            )

    def _successes(
        self, matchups: list[Matchup], lead: int, rules: Rules
    ) -> dict[Matchup, Fraction]:
        rules = replace(rules, degrees="off")
        if not self._has_traits:
            return successes(matchups, lead, rules)
        return {matchup: success(*self._pools(matchup, lead), rules) for matchup in matchups}

    def _degrees(
        self, wins: list[list[Fraction]], rules: Rules
    ) -> dict[Degree, list[list[Fraction]]]:
        def of(matchup: Matchup, chance: Fraction) -> dict[Degree, Fraction]:
            if rules.is_graded:
                return chances(*self._pools(matchup, self.lead), rules).degrees
            return {"failure": 1 - chance, "success": chance}

        cells = [
            [of((mine, theirs), chance) for theirs, chance in enumerate(row, 1)]
            for mine, row in enumerate(wins, 1)
        ]
        return {
            degree: [[cell.get(degree, Fraction(0)) for cell in row] for row in cells]
            for degree in DEGREES
        }
