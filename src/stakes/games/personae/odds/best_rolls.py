"""A sheet's best rolls against an ordinary foe. Bots, duels and forms all start from them."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.chances import mean_hits, success, work_in_full
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import ISSUING, Role
from stakes.games.personae.sheets.pools import ORDINARY, Choice
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.games.personae.sheets.traits import Usable
from stakes.rules import replace

_MOST_WORK = 40_000
"""The most microseconds that a table is kept waiting. Past that, a rule of thumb decides."""


@sheet_cache
def best_attack(sheet: Sheet, rules: Rules, limited: tuple[Usable, ...] = ()) -> Choice:
    """Return the attack with the most hits in a turn. Of limited traits, it uses only `limited`."""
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

    return _best(
        sheet, rules, _with_enhancements(sheet, rolls, "attacking", limited), "attacking", promise
    )


@sheet_cache
def best_challenge(sheet: Sheet, rules: Rules) -> Choice:
    """Return the best roll for a challenge that is no attack, if any skill would suit."""
    skills = {rating: name for name, rating in sheet.ratings(rules).items()}
    named = (enhancement.skill for enhancement in sheet.enhancements if enhancement.skill)
    choices = _with_enhancements(sheet, map(Choice, [*skills.values(), *named]), "challenging", ())
    return _best(sheet, rules, choices, "challenging", lambda pool: success(pool, ORDINARY, rules))


@sheet_cache
def best_answer(
    sheet: Sheet, rules: Rules, skill: str, role: Role, limited: tuple[Usable, ...] = ()
) -> Choice:
    choices = _with_enhancements(sheet, [Choice(skill)], role, limited)
    return _best(sheet, rules, choices, role, lambda pool: -success(ORDINARY, pool, rules))


def best_enhanced(sheet: Sheet, rules: Rules, roll: Choice, role: Role) -> Choice:
    """Return the roll with whichever enhancement serves it best, of those that have no limit."""

    def promise(pool: Pool) -> Fraction:
        if role not in ISSUING:
            return -success(ORDINARY, pool, rules)
        return (mean_hits if role == "attacking" else success)(pool, ORDINARY, rules)

    choices = _with_enhancements(sheet, [replace(roll, enhancement=None)], role, ())
    return _best(sheet, rules, choices, role, promise)


def _with_enhancements(
    sheet: Sheet, rolls: Iterable[Choice], role: Role, limited: tuple[Usable, ...]
) -> Iterator[Choice]:
    """Yield each roll alone and with each enhancement, plainest first, so no limit is wasted."""
    usable = [
        enhancement
        for enhancement in sheet.enhancements
        if (enhancement in limited if enhancement.limit else not enhancement.superior)
    ]
    for roll in rolls:
        yield roll
        for enhancement in sorted(usable, key=lambda enhancement: bool(enhancement.limit)):
            if role in enhancement.behaviour.roles and enhancement.works_with(roll.skill):
                yield replace(roll, enhancement=enhancement.name)


def _best(
    sheet: Sheet,
    rules: Rules,
    choices: Iterable[Choice],
    role: Role,
    promise: Callable[[Pool], Fraction],
) -> Choice:
    by_pool: dict[Pool, Choice] = {}
    for choice in choices:
        by_pool.setdefault(replace(pools.pool(sheet, rules, choice, role), additions=()), choice)
    pairs = ((pool, ORDINARY) if role in ISSUING else (ORDINARY, pool) for pool in by_pool)
    if len(by_pool) > 1 and sum(work_in_full(*pair, rules) for pair in pairs) <= _MOST_WORK:
        return by_pool[max(by_pool, key=promise)]
    return by_pool[max(by_pool, key=lambda pool: _rule_of_thumb(pool, rules))]


def _rule_of_thumb(pool: Pool, rules: Rules) -> float:
    total = rules.summed * rules.die * pool.dice / (pool.dice + rules.summed) + pool.bonus
    return total * max(1, pool.hits)
