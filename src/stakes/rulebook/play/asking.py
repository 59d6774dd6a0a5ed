"""What a move asks of someone: the options, the form, and reading the answers."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from stakes.rulebook.book.schema import Ask, Book, Role, key_of
from stakes.rulebook.cast.standing import Person, ratings_of
from stakes.rulebook.play.changes import Ledger
from stakes.rulebook.play.events import stepped
from stakes.rulebook.state import Attempt, State
from stakes.rules import (
    Events,
    Field,
    Line,
    Malformed,
    Option,
    Refusal,
    choice,
    find,
    listed,
    match,
    quoted,
    replace,
    suggest,
)

_LONGEST_SLIDER = 12


class Offer(NamedTuple):
    value: int
    spelt: str = ""
    slot: str = ""


def offers(state: State, ask: Ask, it: Person) -> dict[str, Offer]:
    book, found = state.book, dict[str, Offer]()
    for name in ask.among:
        for each in ratings_of(book, it):
            if match(name, [each.group, *([each.label] if each.scale.names else [])]):
                spelt = "" if each.scale.max is None else each.scale.spelt(each.value)
                found[each.label] = Offer(each.value, spelt, each.slot)
        if label := match(name, [*book.derived, *book.resources]):
            value = state.values_of(it)[key_of(label)]
            found[label] = Offer(value, str(value), key_of(label))
    found |= {label: Offer(value) for label, value in ask.options.items()}
    return found or {"None": Offer(min(_least(book, ask), default=0))}


def usual_offer(ask: Ask, offered: Mapping[str, Offer]) -> str:
    best = max(offered, key=lambda it: offered[it].value) if ask.among else next(iter(offered))
    return match(ask.usual, offered) or best


def usual_number(ask: Ask) -> int:
    return int(ask.usual or ask.min)


def affordable(state: State, attempt: Attempt, label: str) -> int:
    """The most that can be taken now."""
    ask: Ask = state.rule_of(attempt).ask[label]
    most = ask.most - (attempt.answers.get(key_of(label), 0) if ask.after else 0)
    if not ask.cost:
        return most
    ledger = Ledger(state, attempt)
    return next(
        (n for n in range(min(most, 50)) if ledger.make(ask.cost).falls_short), min(most, 50)
    )


def asked_now(state: State, attempt: Attempt, role: Role) -> dict[str, Ask]:
    """Without what cannot be paid for."""
    rule = state.rule_of(attempt)
    if attempt.outcome is None:
        asks = rule.turns[attempt.turn][1]
    else:
        asks = {label: it for label, it in rule.ask.items() if it.after and it.who == role}
    return {
        label: it
        for label, it in asks.items()
        if not (it.cost or it.after) or affordable(state, attempt, label)
    }


def explained(state: State, attempt: Attempt, ask: Ask) -> str:
    """Its author's words, and what taking it once would cost."""
    costs = Ledger(state, attempt).make(ask.cost).events() if ask.cost else ()
    own = f"{attempt.name_of(ask.who)}: "
    told = (f"({it.line.text[:-1].removeprefix(own)})" for it in costs if it.line)
    return " ".join([ask.about, *told]).strip()


def field_for(state: State, attempt: Attempt, label: str, ask: Ask) -> Field:
    key = key_of(label)
    if ask.is_choice:
        offered = offers(state, ask, state.characters[attempt.name_of(ask.who)])
        options = (Option(name, name, it.spelt) for name, it in offered.items())
        return choice(key, label, options, value=usual_offer(ask, offered), hint=ask.about)
    hint = explained(state, attempt, ask)
    if ask.max is None:
        return Field(key, label, "flag", value=bool(usual_number(ask)), hint=hint)
    most = affordable(state, attempt, label)
    is_short = most - ask.min <= _LONGEST_SLIDER
    kind: Any = "slider" if is_short else "number"
    return Field(key, label, kind, True, usual_number(ask), hint, ask.min, most)


def answered(state: State, attempt: Attempt, role: Role, given: Mapping[str, Any]) -> Events:
    """One turn's answers, and what they cost. Those that are left out are the usual ones."""
    asks, written = state.rule_of(attempt).turns[attempt.turn][1], _by_key(given)
    for key in written.keys() - {*map(key_of, asks)}:
        raise Malformed(f"{quoted(key)} is not asked here.{suggest(key, asks)}")
    said = []
    for label, ask in asks.items():
        value, words, slot = _answer(state, attempt, label, ask, written.get(key_of(label)))
        picks = attempt.picks | ({key_of(label): slot} if slot else {})
        attempt = replace(attempt, answers=attempt.answers | {key_of(label): value}, picks=picks)
        said += [words] if words else []
    ledger = Ledger(state, attempt)
    for label, ask in asks.items():
        for _ in range(attempt.answers[key_of(label)] if ask.cost else 0):
            if ledger.make(ask.cost).falls_short:
                raise Refusal("cannot_pay", f"{attempt.name_of(role)} cannot pay for {label}.")
    who = state.gm.name if role == "gm" else attempt.name_of(role)
    line = Line(f"{who} chooses {listed(said)}.") if said else None
    return [stepped(attempt, line, turn=attempt.turn + 1), *ledger.events()]


def usual_answers(state: State, attempt: Attempt) -> Iterator[tuple[str, int, str]]:
    """For each that is still to be answered: its key, its usual value, and that in words."""
    for label, ask in state.rule_of(attempt).ask.items():
        if key_of(label) not in attempt.answers:
            value, words, _ = _answer(state, attempt, label, ask, None)
            yield key_of(label), value, words


def _by_key(given: Mapping[str, Any]) -> dict[str, Any]:
    return {key_of(name[:200]): it for name, it in given.items() if it is not None}


def _answer(state: State, attempt: Attempt, label: str, ask: Ask, raw: Any) -> tuple[int, str, str]:
    """Its value, its words for the story, and the slot of the rating that was chosen."""
    if ask.is_choice:
        offered = offers(state, ask, state.characters[attempt.name_of(ask.who)])
        name = usual_offer(ask, offered) if raw is None else str(raw)
        it = offered[name := find(name, offered, f"on offer for {quoted(label)}")]
        return it.value, f"{name} {it.spelt}".strip() if it.slot else f"{label}: {name}", it.slot
    value = usual_number(ask) if raw is None else raw
    if not (isinstance(value, int) and ask.min <= value <= ask.most):
        wanted = "true or false" if ask.max is None else f"from {ask.min} to {ask.most}"
        raise Malformed(f"{quoted(label)} must be {wanted}, not {quoted(raw)}.")
    shown = value or not (ask.cost or ask.max is None)
    return int(value), (label if ask.max is None else f"{label} {value}") if shown else "", ""


def _least(book: Book, ask: Ask) -> Iterator[int]:
    """What someone who has none of a list's traits rolls with."""
    lists = (book.traits[it] for name in ask.among if (it := match(name, book.traits)))
    return (it.steps[0] for it in lists)
