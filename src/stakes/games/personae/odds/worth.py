"""What each of a party's enhancements is worth in a fight, counted exactly."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_rolls import best_answer, best_attack
from stakes.games.personae.odds.chances import mean_hits, work_in_full
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.sheet import Sheet
from stakes.rules import replace
from stakes.rules.lab import Exhibit

_MOST_WORK = 200_000


class _TooSlow(Exception):
    pass


def enhancement_exhibits(
    party: Sequence[Sheet], foes: Sequence[Sheet], rules: Rules
) -> Iterator[Exhibit]:
    rows = tuple(
        (f"{sheet.name}: {enhancement.name}", str(enhancement), _worth(sheet, place, foes, rules))
        for sheet in party
        for place, enhancement in enumerate(sheet.enhancements)
    )
    if rows:
        title = "What each enhancement is worth against these foes, while all are unhurt (exact)"
        yield Exhibit(title, ("", "Effect", "Worth"), rows)


def _worth(sheet: Sheet, place: int, foes: Sequence[Sheet], rules: Rules) -> str:
    enhancement = sheet.enhancements[place]
    if enhancement.limit or enhancement.heals:
        return "not for every roll"
    bare = replace(sheet, enhancements=sheet.enhancements[:place] + sheet.enhancements[place + 1 :])
    try:
        dealt = [fmean(_hits(version, foe, rules) for foe in foes) for version in (sheet, bare)]
        taken = [fmean(_hits(foe, version, rules) for foe in foes) for version in (sheet, bare)]
    except _TooSlow:
        return "too many rerolls to count"
    changes = (
        f"{what} {having:.2f} hits a turn, or {without:.2f} without it"
        for what, (having, without) in (("deals", dealt), ("takes", taken))
        if having != without
    )
    rolled = (best_attack(sheet, rules).skill, "Defend")
    fights = any(map(enhancement.works_with, rolled))
    return "; ".join(changes) or ("passed over for a better one" if fights else "not for fighting")


def _hits(actor: Sheet, target: Sheet, rules: Rules) -> float:
    attack = best_attack(actor, rules)
    answer = best_answer(
        target, rules, pools.usual_answer("attack", bool(attack.preternae)), "defending"
    )
    mine = pools.pool(actor, rules, attack, "attacking")
    theirs = pools.pool(target, rules, answer, "defending")
    if work_in_full(mine, theirs, rules) > _MOST_WORK:
        raise _TooSlow
    return float(mean_hits(mine, theirs, rules)) * (1 + mine.actions)
