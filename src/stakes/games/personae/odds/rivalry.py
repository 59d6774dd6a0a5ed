"""How one sheet fares against another, in a fight and in challenges that hurt nobody."""

from collections.abc import Callable
from math import ceil, log
from statistics import fmean

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.chances import mean_hits, success
from stakes.games.personae.odds.duel import duel
from stakes.games.personae.odds.promise import best_answer, best_attack, best_challenge
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.sheet import Sheet, by_sheet
from stakes.rules import replace

Against = Callable[[Sheet, Sheet, Rules], float]


def in_a_fight(one: Sheet, other: Sheet, rules: Rules) -> float:
    """The chance of winning a duel, where a coin says who attacks first. No end counts as half."""
    first, second = duel(one, other, rules, drawn=False), duel(other, one, rules, drawn=False)
    wins = first.prospect.first_wins + second.prospect.second_wins
    return float(wins + (first.endless + second.endless) / 2) / 2


def lead_in_a_fight(one: Sheet, other: Sheet, rules: Rules) -> float:
    """A quick stand-in for searching: the log of how much sooner one would fell the other."""
    return log(_pace(one, other, rules) / _pace(other, one, rules))


def in_challenges(one: Sheet, other: Sheet, rules: Rules) -> float:
    """The share that one wins, when each challenges the other with its best skill."""
    return (_succeeds(one, other, rules) + 1 - _succeeds(other, one, rules)) / 2


def _pace(actor: Sheet, target: Sheet, rules: Rules) -> float:
    mine, skill = _attack(actor, rules)
    theirs = _answer(target, rules, skill, "defending")
    needed = ceil(target.vitality(rules) / mine.hits) + rules.inoperative_at - 1
    landed = float(mean_hits(mine, theirs, rules)) / mine.hits * (1 + mine.actions)
    return (landed + 0.001) / needed


def _succeeds(actor: Sheet, target: Sheet, rules: Rules) -> float:
    mine = _bare(pools.pool(actor, rules, best_challenge(actor, rules), "challenging"))
    skills = (pools.usual_answer(kind, False) for kind in ("interaction", "power"))
    return fmean(success(mine, _answer(target, rules, it, "answering"), rules) for it in skills)


@by_sheet
def _attack(sheet: Sheet, rules: Rules) -> tuple[Pool, str]:
    """With the skill that answers it."""
    roll = best_attack(sheet, rules)
    pool = _bare(pools.pool(sheet, rules, roll, "attacking"))
    return pool, pools.usual_answer("attack", bool(roll.preternae))


@by_sheet
def _answer(sheet: Sheet, rules: Rules, skill: str, role: Role) -> Pool:
    return _bare(pools.pool(sheet, rules, best_answer(sheet, rules, skill, role), role))


def _bare(pool: Pool) -> Pool:
    """So that the odds of pools which differ only in their names are counted once."""
    return replace(pool, additions=())
