"""What an identity is likely to do: as it did last time, or else what its sheet does best."""

from contextlib import suppress

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.promise import best_answer, best_attack, best_enhanced
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import Choice, Kind
from stakes.games.personae.sheets.sheet import Sheet, by_sheet
from stakes.games.personae.state import Challenge, Identity, State
from stakes.rules import Refusal


def likely_roll(state: State, it: Identity, kind: Kind) -> Choice | None:
    """For issuing a challenge. Nothing is presumed of a player who has several ways to attack."""
    last = state.habit(it.name).rolls.get(kind)
    if last := last and _still_possible(it.sheet, state.rules, last, kind, True):
        return last
    obvious = kind == "attack" and (state.is_chorus(it) or len(it.sheet.unlocked) < 2)
    return best_attack(it.sheet, state.rules) if obvious else None


def likely_answer(state: State, it: Identity, challenge: Challenge) -> Choice:
    """What its form starts from. Every shortcut gives this, and the attacker's odds expect it."""
    usual, rules, role = challenge.usual_answer, state.rules, challenge.role_at(1)
    last = state.habit(it.name).answers.get(usual)
    last = last and _still_possible(it.sheet, rules, last, challenge.kind, False)
    return last or best_answer(it.sheet, rules, usual, role)


def likely_targets(state: State, it: Identity) -> list[Identity]:
    """Its opponents in the encounter, with any obstacle that it is working on. Those who can act
    come first: whom it went for in the same spirit, who went for it, and then the most hurt."""
    habit = state.habit(it.name)
    chosen = habit.against if state.level != "violent" or habit.kind == "attack" else ()

    def ties(other: Identity) -> tuple[bool, bool]:
        return other.name in chosen, it.name in state.habit(other.name).against

    names = dict.fromkeys([*state.encounter.order, *chosen]) if state.encounter else ()
    present = (each for name in names if (each := state.identities.get(name)) and not each.negated)
    opponents = (e for e in present if not e.off_stage and (state.opposed(it, e) or any(ties(e))))
    return sorted(opponents, key=lambda e: (e.active, ties(e), e.harm.hits), reverse=True)


def enemies(state: State, it: Identity) -> list[Identity]:
    """Those in the encounter who are still up, on the other side."""
    return [each for each in state.in_encounter if each.active and state.opposed(it, each)]


@by_sheet
def _still_possible(
    sheet: Sheet, rules: Rules, last: Choice, kind: str, issuing: bool
) -> Choice | None:
    """The sheet may have changed since. What has a limit gives way to the best that has none."""
    role = pools.role_in(kind, issuing)
    with suppress(Refusal):
        last = pools.checked(sheet, rules, last, role)
        pools.require_fitting(sheet, last, kind if issuing else "interaction")
        limited = pools.limited(sheet, last, role)
        if pools.power_of(sheet, last) not in limited:
            return best_enhanced(sheet, rules, last, role) if limited else last
    return None
