"""A move's way from its last answer to its outcome. Each step is asked for in turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, get_args

from stakes.rulebook.book.schema import THEIR, Outcome, Role, key_of
from stakes.rulebook.play.asking import answered, asked_now
from stakes.rulebook.play.changes import Ledger, filled_in
from stakes.rulebook.play.events import Begun, Ended, Stepped, lapsed, stepped
from stakes.rulebook.state import Attempt, State, Wanted
from stakes.rules import Dice, Event, Events, Line, Refusal, Throw, match, replace, thread_of
from stakes.rules.mechanics import Result

_MOST_THROWS = 200
_NOBODY = (0,)
"""A result that is good for no seat is shown in no colour."""


class _Unthrown(Exception):
    pass


def due(state: State) -> Events:
    attempt = next((it for it in state.attempts.values() if not it.waits_for), None)
    try:
        return _next(state, attempt) if attempt else ()
    except Refusal as refusal:
        assert attempt
        return [lapsed(attempt, f"The rulebook cannot settle this. {refusal}")]


def throws(state: State) -> Iterator[Throw[State]]:
    for attempt in state.attempts.values():
        if attempt.waits_for == "dice" and (it := attempt.wanted):
            role, thread = role_rolling(it.name), thread_of(attempt.number)
            about = f"{attempt.name_of(role)} rolls{_key_to_faces(it)}"
            so_far = "-".join(
                map(str, [*map(len, attempt.thrown.values()), *attempt.answers.values()])
            )
            seat, lands = state.seat_for(attempt, role), partial(_landed, attempt, it)
            yield Throw(f"{thread}/{so_far}"[:200], seat, it.count, it.sides, about, thread, lands)


def _key_to_faces(wanted: Wanted) -> str:
    """Return what each face of an ordinary die stands for, where that is not itself."""
    if wanted.faces:
        return ": " + ", ".join(f"{n} is {face}" for n, face in enumerate(wanted.faces[:20], 1))
    return ": 1 is −, 2 is blank, 3 is +" if wanted.lowest < 0 else ""


def role_rolling(name: str) -> Role:
    return "opponent" if name.casefold().startswith(THEIR) else "player"


def _landed(attempt: Attempt, it: Wanted, faces: tuple[int, ...]) -> Stepped:
    shown = it.faces or range(it.lowest, it.lowest + it.sides)
    thrown = (*attempt.thrown.get(it.slot, ()), *(shown[face - 1] for face in faces))
    return stepped(attempt, wanted=None, thrown=attempt.thrown | {it.slot: thrown})


def _next(state: State, attempt: Attempt) -> Events:
    rule = state.rule_of(attempt)
    if attempt.turn < len(rule.turns):
        role = rule.turns[attempt.turn][0]
        waits = asked_now(state, attempt, role)
        return [stepped(attempt, waits_for=role)] if waits else answered(state, attempt, role, {})
    if not rule.roll:
        return _conclusion(state, attempt, ())
    if attempt.sheets is None:
        values, uses = state.values_in(attempt), state.book.formulas[rule.roll].uses
        attempt = replace(attempt, sheets={name: values[name] for name in uses})
    try:
        result = _rolled(state, attempt)
    except _Unthrown as unthrown:
        return [stepped(attempt, waits_for="dice", wanted=unthrown.args[0])]
    is_news, dice = attempt.outcome is None or not attempt.passed, _named(attempt, result.dice)
    attempt = replace(attempt, outcome=result.outcome, rolled=result.values)
    for role in get_args(Role):
        if role not in attempt.passed and asked_now(state, attempt, role):
            line = Line(f"So far: {result.outcome}.", dice=dice, interim=True)
            return [stepped(attempt, line if is_news else None, waits_for=role)]
    return _conclusion(state, attempt, dice)


def _rolled(state: State, attempt: Attempt) -> Result:
    used = Counter[str]()

    def throw(name: str, place: int, number: int, faces: Sequence[int]) -> Sequence[int]:
        own = () if isinstance(faces, range) or faces == (-1, 0, 1) else tuple(faces)
        slot = f"{name}/{place}/{own or len(faces)}"
        start, thrown = used[slot], attempt.thrown.get(slot, ())
        used[slot] += number
        used[""] += 1
        if used[""] > _MOST_THROWS:
            raise Refusal("endless", f"Its dice were thrown more than {_MOST_THROWS} times.")
        if len(thrown) < used[slot]:
            count = used[slot] - len(thrown)
            raise _Unthrown(Wanted(slot, name, count, len(faces), faces[0], own))
        return thrown[start : used[slot]]

    mechanic = state.book.formulas[state.rule_of(attempt).roll]
    return mechanic.roll((attempt.sheets or {}) | attempt.answers, throw)


def _named(attempt: Attempt, dice: Sequence[Dice]) -> tuple[Dice, ...]:
    def whose(it: Dice) -> str:
        name = it.who.removeprefix(THEIR).replace("_", " ")
        return f"{attempt.name_of(role_rolling(it.who))}: {name}" if attempt.target else name

    return tuple(replace(it, who=whose(it)) for it in dice)


def _conclusion(state: State, attempt: Attempt, dice: tuple[Dice, ...]) -> Events:
    rule, label = state.rule_of(attempt), attempt.outcome or ""
    outcome: Outcome = rule.outcome.get(match(label, rule.outcome) or "", Outcome())
    values = attempt.rolled | state.values_in(attempt)
    words = filled_in(f"{outcome.text} {rule.text}".strip(), values)
    line = Line(f"{label[:1].upper()}{label[1:]}." if label else "Done.", words, dice=dice)
    line = replace(
        line, gist=f"{line.text} {words}".strip(), **_colour(state, attempt, outcome.result)
    )
    spent = (name for name, it in rule.ask.items() if it.cost and attempt.answers.get(key_of(name)))
    ledger = Ledger(state, attempt).make(rule.changes).make(outcome.changes)
    by_a_player = not state.characters[attempt.actor].npc
    events: list[Event[Any]] = [
        Ended(attempt.number, line, attempt.move, label, outcome.result, (*spent,), by_a_player),
        *ledger.events(),
    ]
    then = match(outcome.then, state.book.moves)
    if then and not ledger.state.characters[attempt.actor].out:
        target = attempt.target if state.book.moves[then].is_opposed else ""
        further = Attempt(state.conflicts + 1, then, attempt.actor, target)
        events.append(Begun(further.number, further))
    return events


def _colour(state: State, attempt: Attempt, result: str) -> dict[str, Any]:
    if result == "mixed":
        return {"tone": "win", "good_for": _NOBODY}
    if not attempt.target:
        return {"tone": result}
    seats = [(state.seat_for(attempt, role),) for role in ("player", "opponent")]
    good_for, bad_for = seats if result == "win" else reversed(seats)
    return {"tone": result, "good_for": good_for, "bad_for": bad_for}
