"""A fight between bots, with no table.

A challenge is a dozen events at a table, which is most of what it costs. Here the same rules are
asked directly, and only the result is kept. A test plays the same fights at a table, die for die.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Literal

from stakes.games.personae import read_dice
from stakes.games.personae.challenges.resolution import MOST_ROLLS, steps_for
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_rolls import best_answer, best_attack
from stakes.games.personae.odds.chances import ChallengeResult, strikes
from stakes.games.personae.read_dice import Faces, Pool, Reading
from stakes.games.personae.sheets import pools, shock
from stakes.games.personae.sheets.pools import Additions, Choice
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.shock import Harm
from stakes.games.personae.sheets.traits import Usable
from stakes.games.personae.state import PendingThrow, trait_key
from stakes.rules import Data

MOST_ROUNDS = 60
Targets = Literal["random", "weakest"]
CountCallback = Callable[[Mapping[str, int]], None]
"""A callback for each challenge's counts, as `PersonaePlaytest.observe` makes them at a table."""
_NO_ROLL = Choice()


def count_nothing(seen: Mapping[str, int]) -> None:
    return None


class Entrant(Data):
    """A sheet, and the state in which its identity comes to a fight."""

    sheet: Sheet
    is_foe: bool
    harm: Harm = Harm()
    criticals: int = 0
    modifiers: Additions = ()
    spent: tuple[str, ...] = ()
    healed: bool = False


class Fighter:
    """An entrant, as the fight leaves it."""

    def __init__(self, entrant: Entrant, number: int) -> None:
        self.number, self.attacks = number, 0
        self.is_foe, self.healed = entrant.is_foe, entrant.healed
        self.sheet, self.modifiers = entrant.sheet, entrant.modifiers
        self.harm, self.criticals = entrant.harm, entrant.criticals
        self.unspent = tuple(
            trait for trait in entrant.sheet.limited if trait_key(trait) not in entrant.spent
        )
        self.remedies = [trait for trait in entrant.sheet.usable if trait.heals]

    @property
    def active(self) -> bool:
        return self.harm.status == "active"

    def spend(self, traits: Sequence[Usable]) -> None:
        if traits:
            self.unspent = tuple(trait for trait in self.unspent if trait not in traits)


class Skirmish:
    def __init__(
        self,
        entrants: Iterable[Entrant],
        rules: Rules,
        luck: int,
        targets: Targets = "random",
        count: CountCallback = count_nothing,
    ) -> None:
        self.fighters = [Fighter(entrant, number) for number, entrant in enumerate(entrants)]
        self._rules, self._luck, self._targets, self._count = rules, luck, targets, count
        self._dice = Random(0)
        self.rounds = 0

    @property
    def party(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if not fighter.is_foe]

    @property
    def winner(self) -> Literal["party", "foes", ""]:
        standing = {fighter.is_foe for fighter in self.fighters if fighter.active}
        if len(standing) > 1:
            return ""
        return "party" if False in standing else "foes"

    def fight(self, places: Iterable[int]) -> "Skirmish":
        """Fight in this order of the entrants until one side is down, and return the skirmish."""
        order = [self.fighters[place] for place in places]
        for round_ in range(1, MOST_ROUNDS + 1):
            for actor in order:
                taken, allowed = 0, int(actor.active and not actor.sheet.obstacle)
                while taken < allowed:
                    enemies = [
                        other for other in order if other.is_foe != actor.is_foe and other.active
                    ]
                    if not enemies:
                        return self
                    roll = _NO_ROLL
                    if not (actor.remedies and self._heal(actor)):
                        roll = self._attack(actor, enemies)
                        self.rounds = round_
                    taken += 1
                    allowed = max(allowed, pools.actions(actor.sheet, self._rules, roll))
        return self

    def _heal(self, healer: Fighter) -> bool:
        usable = (
            trait
            for trait in healer.remedies
            if trait in healer.unspent or trait not in healer.sheet.limited
        )
        friends = [
            fighter
            for fighter in self.fighters
            if fighter.is_foe == healer.is_foe and fighter.harm.shock
            if not fighter.healed and fighter.harm.status != "negated"
        ]
        if not (friends and (remedy := next(usable, None))):
            return False
        patient = max(friends, key=lambda friend: friend.harm.shock)
        patient.harm = shock.after_healing(patient.harm, remedy.heals, patient.sheet, self._rules)
        patient.healed = True
        healer.spend([remedy])
        return True

    def _attack(self, actor: Fighter, enemies: Sequence[Fighter]) -> Choice:
        # Each one's nth attack gets the same dice under every variant, however the fight goes.
        actor.attacks += 1
        self._dice.seed(self._luck << 16 | actor.number << 8 | actor.attacks)
        target = enemies[int(self._dice.random() * len(enemies))]
        if self._targets == "weakest":
            target = max(enemies, key=lambda enemy: (enemy.harm.shock, enemy.harm.hits))
        rules = self._rules
        seen = {"rolls": 0, "ties": 0, "strikes": 0, "shocking": 0}
        roll = best_attack(actor.sheet, rules, actor.unspent)
        skill = pools.usual_answer("attack", bool(roll.preternae))
        answer = best_answer(target.sheet, rules, skill, "defending", target.unspent)
        actor.spend(pools.limited_traits(actor.sheet, roll, "attacking"))
        target.spend(pools.limited_traits(target.sheet, answer, "defending"))
        mine = pools.pool(
            actor.sheet, rules, roll, "attacking", actor.harm.shock, 0, actor.modifiers
        )
        outcome: ChallengeResult | None = "success", 0
        if actor.criticals and rules.criticals != "off":
            actor.criticals -= 1
            seen["criticals_spent"] = 1
        else:
            theirs = pools.pool(
                target.sheet, rules, answer, "defending", target.harm.shock, 0, target.modifiers
            )
            outcome = self._roll(actor, mine, target, theirs, seen)
        if outcome:
            seen["challenges"], seen["results"] = 1, 1
            seen["successes"] = outcome[0] != "failure"
            for hits in strikes(outcome, mine):
                was = target.harm
                if was.status != "negated":
                    target.harm = shock.after_hits(was, hits, target.sheet, rules)
                    seen["strikes"] += 1
                    seen["shocking"] += target.harm.shock > was.shock
        self._count(seen)
        return roll

    def _roll(
        self, actor: Fighter, mine: Pool, target: Fighter, theirs: Pool, seen: dict[str, int]
    ) -> ChallengeResult | None:
        rules = self._rules
        for again in range(MOST_ROLLS):
            reading = self._throw(mine, theirs)
            seen["rolls"] += 1
            seen["ties"] += reading.tied
            if degree := reading.degree(rules):
                if earned := reading.banked(rules, thrown_again=again > 0):
                    winner = target if degree == "failure" else actor
                    banked = winner.sheet.bankable(earned, winner.criticals)
                    seen["criticals_banked"] = banked
                    winner.criticals += banked
                return degree, sum(reading.follow_ups(mine.follow_ups, rules))
        return None

    def _throw(self, mine: Pool, theirs: Pool) -> Reading:
        faces: list[Faces] = [(), ()]
        face, sides = self._dice.randrange, self._rules.die
        for step in _steps(mine, theirs):
            new = sorted([face(sides) + 1 for _ in range(step.count)], reverse=True)
            faces[step.side] = step.after(faces[step.side], tuple(new))
        return read_dice.read((faces[0], faces[1]), mine, theirs, self._rules, True).reading


@lru_cache(maxsize=4096)
def _steps(mine: Pool, theirs: Pool) -> tuple[PendingThrow, ...]:
    return steps_for({0: mine, 1: theirs})
