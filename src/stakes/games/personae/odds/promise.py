"""The roll that promises most against an ordinary foe. Bots, duels and forms all start from it."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.chances import mean_hits, success, work_in_full
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import ISSUING, Role
from stakes.games.personae.sheets.pools import ORDINARY, Choice
from stakes.games.personae.sheets.sheet import Sheet, by_sheet
from stakes.games.personae.sheets.traits import Usable
from stakes.rules import replace

_MOST_WORK = 40_000
"""Microseconds, since a table must not be kept waiting. Past it, a rule of thumb decides."""


@by_sheet
def best_attack(sheet: Sheet, rules: Rules, limited: tuple[Usable, ...] = ()) -> Choice:
    """For the most hits in a turn. Of the traits with a limit, only those given may be used."""
    unskilled = Choice(attribute=sheet.attributes.strongest)
    skills = [skill.name for skill in sheet.unlocked]
    powers = [
        Choice(power.skill, pools.power_attribute(power.skill), power.name)
        for power in sheet.preternae
        if power.hits and power.skill in (None, *skills) and (not power.limit or power in limited)
    ]
    rolls = *map(Choice, skills), unskilled, *powers

    def promise(pool: Pool) -> Fraction:
        return mean_hits(pool, ORDINARY, rules) * (1 + pool.actions)

    return _best(sheet, rules, _enhanced(sheet, rolls, "attacking", limited), "attacking", promise)


@by_sheet
def best_challenge(sheet: Sheet, rules: Rules) -> Choice:
    """For one that is no attack, if any skill would suit."""
    skills = {rating: name for name, rating in sheet.ratings(rules).items()}
    named = (each.skill for each in sheet.enhancements if each.skill)
    choices = _enhanced(sheet, map(Choice, [*skills.values(), *named]), "challenging", ())
    return _best(sheet, rules, choices, "challenging", lambda pool: success(pool, ORDINARY, rules))


@by_sheet
def best_answer(
    sheet: Sheet, rules: Rules, skill: str, role: Role, limited: tuple[Usable, ...] = ()
) -> Choice:
    choices = _enhanced(sheet, [Choice(skill)], role, limited)
    return _best(sheet, rules, choices, role, lambda pool: -success(ORDINARY, pool, rules))


def best_enhanced(sheet: Sheet, rules: Rules, roll: Choice, role: Role) -> Choice:
    """The same roll, with whichever enhancement serves it best of those that have no limit."""

    def promise(pool: Pool) -> Fraction:
        if role not in ISSUING:
            return -success(ORDINARY, pool, rules)
        return (mean_hits if role == "attacking" else success)(pool, ORDINARY, rules)

    choices = _enhanced(sheet, [replace(roll, enhancement=None)], role, ())
    return _best(sheet, rules, choices, role, promise)


def _enhanced(
    sheet: Sheet, rolls: Iterable[Choice], role: Role, limited: tuple[Usable, ...]
) -> Iterator[Choice]:
    """The plainer first, so that no limit is spent for nothing."""
    usable = [it for it in sheet.enhancements if (it in limited if it.limit else not it.superior)]
    for roll in rolls:
        yield roll
        for each in sorted(usable, key=lambda it: bool(it.limit)):
            if role in each.does.roles and each.serves(roll.skill):
                yield replace(roll, enhancement=each.name)


def _best(
    sheet: Sheet,
    rules: Rules,
    choices: Iterable[Choice],
    role: Role,
    promise: Callable[[Pool], Fraction],
) -> Choice:
    found: dict[Pool, Choice] = {}
    for choice in choices:
        found.setdefault(replace(pools.pool(sheet, rules, choice, role), additions=()), choice)
    pairs = ((pool, ORDINARY) if role in ISSUING else (ORDINARY, pool) for pool in found)
    if len(found) > 1 and sum(work_in_full(*pair, rules) for pair in pairs) <= _MOST_WORK:
        return found[max(found, key=promise)]
    return found[max(found, key=lambda pool: _rule_of_thumb(pool, rules))]


def _rule_of_thumb(pool: Pool, rules: Rules) -> float:
    total = rules.summed * rules.die * pool.dice / (pool.dice + rules.summed) + pool.bonus
    return total * max(1, pool.hits)
