"""How one sheet fares against another, in a fight and in challenges that hurt nobody."""

from collections.abc import Callable
from math import ceil, log
from statistics import fmean

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_rolls import best_answer, best_attack, best_challenge
from stakes.games.personae.odds.chances import mean_hits, success
from stakes.games.personae.odds.duel import duel
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.rules import replace

Comparer = Callable[[Sheet, Sheet, Rules], float]


def in_a_fight(sheet: Sheet, other: Sheet, rules: Rules) -> float:
    """Return the chance of winning a duel where a coin says who starts. No end counts half."""
    first, second = duel(sheet, other, rules, drawn=False), duel(other, sheet, rules, drawn=False)
    wins = first.prospect.first_wins + second.prospect.second_wins
    return float(wins + (first.endless + second.endless) / 2) / 2


def lead_in_a_fight(sheet: Sheet, other: Sheet, rules: Rules) -> float:
    """Return the log of how much sooner a sheet would fell the other, as a quick guide."""
    return log(_pace(sheet, other, rules) / _pace(other, sheet, rules))


def in_challenges(sheet: Sheet, other: Sheet, rules: Rules) -> float:
    """Return the share that a sheet wins, when each challenges the other with its best skill."""
    return (_succeeds(sheet, other, rules) + 1 - _succeeds(other, sheet, rules)) / 2


def _pace(actor: Sheet, target: Sheet, rules: Rules) -> float:
    mine, skill = _attack(actor, rules)
    theirs = _answer(target, rules, skill, "defending")
    needed = ceil(target.vitality(rules) / mine.hits) + rules.inoperative_at - 1
    landed = float(mean_hits(mine, theirs, rules)) / mine.hits * (1 + mine.actions)
    return (landed + 0.001) / needed


def _succeeds(actor: Sheet, target: Sheet, rules: Rules) -> float:
    mine = _without_names(pools.pool(actor, rules, best_challenge(actor, rules), "challenging"))
    skills = (pools.usual_answer(kind, False) for kind in ("interaction", "power"))
    return fmean(
        success(mine, _answer(target, rules, skill, "answering"), rules) for skill in skills
    )


@sheet_cache
def _attack(sheet: Sheet, rules: Rules) -> tuple[Pool, str]:
    """Return the pool of a sheet's best attack, and the skill that answers it."""
    roll = best_attack(sheet, rules)
    pool = _without_names(pools.pool(sheet, rules, roll, "attacking"))
    return pool, pools.usual_answer("attack", bool(roll.preternae))


@sheet_cache
def _answer(sheet: Sheet, rules: Rules, skill: str, role: Role) -> Pool:
    return _without_names(pools.pool(sheet, rules, best_answer(sheet, rules, skill, role), role))


def _without_names(pool: Pool) -> Pool:
    """Return the pool without the names of its bonuses, so that like pools are counted once."""
    return replace(pool, additions=())
