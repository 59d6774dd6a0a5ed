"""What an identity is likely to do: as it did last time, or else what its sheet does best."""

from contextlib import suppress

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.best_rolls import best_answer, best_attack, best_enhanced
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.pools import Choice, Kind
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.games.personae.state import Challenge, Identity, State
from stakes.rules import Refusal


def likely_roll(state: State, identity: Identity, kind: Kind) -> Choice | None:
    """Return how an identity is likely to roll when it issues this kind of challenge.

    Nothing is presumed of a player who has several ways to attack.
    """
    last = state.habit(identity.name).rolls.get(kind)
    if last and (again := _still_possible(identity.sheet, state.rules, last, kind, True)):
        return again
    obvious = kind == "attack" and (state.is_chorus(identity) or len(identity.sheet.unlocked) < 2)
    return best_attack(identity.sheet, state.rules) if obvious else None


def likely_answer(state: State, identity: Identity, challenge: Challenge) -> Choice:
    """Return how an identity is likely to answer.

    The form starts from this, every shortcut gives it, and the attacker's odds expect it.
    """
    usual, rules, role = challenge.usual_answer, state.rules, challenge.role_at(1)
    last = state.habit(identity.name).answers.get(usual)
    last = last and _still_possible(identity.sheet, rules, last, challenge.kind, False)
    return last or best_answer(identity.sheet, rules, usual, role)


def likely_targets(state: State, identity: Identity) -> list[Identity]:
    """Return an identity's opponents in the encounter, with any obstacle that it is working on.

    Those who can act come first: whom it went for in the same spirit, who went for it, and then the
    most hurt.
    """
    habit = state.habit(identity.name)
    chosen = habit.against if state.level != "violent" or habit.kind == "attack" else ()

    def ties(other: Identity) -> tuple[bool, bool]:
        return other.name in chosen, identity.name in state.habit(other.name).against

    names = dict.fromkeys([*state.encounter.order, *chosen]) if state.encounter else ()
    present = (state.identities[name] for name in names if name in state.identities)
    opponents = [
        other
        for other in present
        if not (other.negated or other.off_stage)
        and (state.opposed(identity, other) or any(ties(other)))
    ]
    return sorted(
        opponents, key=lambda other: (other.active, ties(other), other.harm.hits), reverse=True
    )


def enemies(state: State, identity: Identity) -> list[Identity]:
    """Return the active identities on the other side of the encounter."""
    return [
        other for other in state.in_encounter if other.active and state.opposed(identity, other)
    ]


@sheet_cache
def _still_possible(
    sheet: Sheet, rules: Rules, last: Choice, kind: str, issuing: bool
) -> Choice | None:
    """Return an earlier roll, if the sheet still allows it.

    An enhancement that has a limit gives way to the best that has none.
    """
    role = pools.role_in(kind, issuing)
    with suppress(Refusal):
        last = pools.checked_choice(sheet, rules, last, role)
        pools.require_suits_kind(sheet, last, kind if issuing else "interaction")
        limited = pools.limited_traits(sheet, last, role)
        if pools.power_of(sheet, last) not in limited:
            return best_enhanced(sheet, rules, last, role) if limited else last
    return None
