"""What an identity is likely to do: as it did last time, or else what its sheet does best."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from stakes.games.personae.cast.sheet import Sheet
from stakes.games.personae.challenges import pools
from stakes.games.personae.challenges.pools import ORDINARY, Choice, Kind, Pool
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.state import Challenge, Identity, State
from stakes.rules import Refusal


def likely_roll(state: State, it: Identity, kind: Kind) -> Choice | None:
    """For issuing a challenge. Nothing is presumed of a player who has several ways to attack."""
    if last := _still_possible(it.sheet, state.rules, state.habit(it.name).rolls.get(kind), kind):
        return last
    obvious = state.is_chorus(it) or len(it.sheet.unlocked) < 2
    return best_attack(it.sheet, state.rules) if kind == "attack" and obvious else None


def likely_answer(state: State, it: Identity, challenge: Challenge) -> Choice:
    last = state.habit(it.name).answers.get(challenge.usual_answer)
    return _still_possible(it.sheet, state.rules, last) or Choice(challenge.usual_answer)


def likely_targets(state: State, it: Identity) -> list[Identity]:
    """Its opponents in the encounter: whom it went for, who went for it, and then the most hurt."""

    def ties(other: Identity) -> tuple[bool, bool]:
        return other.name in state.habit(it.name).against, it.name in state.habit(
            other.name
        ).against

    present = [each for each in state.in_encounter if not each.negated]
    opponents = (each for each in present if state.opposed(it, each) or any(ties(each)))
    return sorted(opponents, key=lambda e: (e.active, ties(e), e.harm.hits), reverse=True)


def enemies(state: State, it: Identity) -> list[Identity]:
    """Those in the encounter who are still up, on the other side."""
    return [each for each in state.in_encounter if each.active and state.opposed(it, each)]


@lru_cache(maxsize=1024)
def best_attack(sheet: Sheet, rules: Rules) -> Choice:
    """The skill, enhancement and preternae that promise most hits against an ordinary defence."""
    unskilled = Choice(attribute=sheet.attributes.strongest)
    plain = [*(Choice(skill.name) for skill in sheet.unlocked), unskilled]
    powers = [
        Choice(power.skill, pools.power_attribute(power.skill), power.name)
        for power in sheet.preternae
        if power.hits and power.skill in (None, *(skill.name for skill in sheet.unlocked))
    ]

    def promise(choice: Choice) -> float:
        lead = _might(pools.pool(sheet, rules, choice), rules) - _might(ORDINARY, rules)
        return min(1, max(0.02, 0.45 + 1.2 * lead / rules.die)) * pools.hits(sheet, choice)

    return max((c for each in plain + powers for c in _enhanced(sheet, each)), key=promise)


@lru_cache(maxsize=1024)
def best_answer(sheet: Sheet, rules: Rules, skill: str) -> Choice:
    choices = _enhanced(sheet, Choice(skill))
    return max(choices, key=lambda choice: _might(pools.pool(sheet, rules, choice), rules))


@lru_cache(maxsize=1024)
def _still_possible(
    sheet: Sheet, rules: Rules, last: Choice | None, kind: Kind = "interaction"
) -> Choice | None:
    """The sheet may have changed since."""
    with suppress(Refusal):
        if last:
            pools.require_fitting(sheet, last := pools.checked(sheet, rules, last), kind)
        return last
    return None


def _enhanced(sheet: Sheet, choice: Choice) -> Iterator[Choice]:
    yield choice
    for each in sheet.enhancements:
        if not each.superior and each.serves(choice.skill):
            yield Choice(choice.skill, choice.attribute, choice.preternae, enhancement=each.name)


def _might(pool: Pool, rules: Rules) -> float:
    """A rule of thumb for the first total, since a bot at the table must not keep it waiting."""
    dice = pool.dice + pool.rerolls + pool.forces / 4
    return rules.summed * rules.die * dice / (dice + rules.summed) + pool.bonus
