"""Each move's exact odds, for its designer."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from stakes.rulebook.book.schema import key_of
from stakes.rulebook.book.trial import reach
from stakes.rulebook.cast.sheets import Sheet, sheet_from
from stakes.rulebook.cast.standing import Person
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.play import asking
from stakes.rulebook.state import Attempt, State
from stakes.rules import Refusal, listed, replace
from stakes.rules.lab import Exhibit, Report, percent
from stakes.rules.mechanics import Work

_MOST_ROWS, _MOST_WORK = 12, 3_000_000


class Row(NamedTuple):
    label: str
    odds: dict[str, Fraction]


def first_sheet(rules: Rules) -> Sheet:
    sheets: list[Sheet] = rules.book.characters or [sheet_from(rules.book, {"name": "Someone"})]
    return sheets[0]


def report(rules: Rules, sheet: Sheet) -> Report:
    """For this character, against the first foe."""
    foe = replace((rules.book.foes or [sheet])[0], name=f"{sheet.name}’s foe")
    state = State(rules=rules).including(Person.having(sheet)).including(Person.having(foe))
    work, moves, notes = Work(_MOST_WORK), dict[str, list[Row]](), list[str]()
    for label in (label for label, it in rules.book.moves.items() if it.roll):
        attempt = Attempt(0, label, sheet.name, foe.name)
        notes += (f"{label}: {it}" for it in rules.book.formulas[state.rule_of(attempt).roll].notes)
        try:
            moves[label] = [*_rows(state, attempt, work)]
        except Refusal as refusal:
            notes.append(f"{label}: {refusal}")
    return Report(
        (f"The odds of each move of {rules.book.heading.title}, for {sheet.name}.",),
        notes=(
            *notes,
            "Answers are the usual ones unless a row says, and an opponent is the first foe.",
        ),
        exhibits=tuple(_exhibit(state, label, rows) for label, rows in moves.items()),
        data=lambda: {"problems": [], "moves": [_data(*each) for each in moves.items()]},
    )


def _rows(state: State, attempt: Attempt, work: Work) -> Iterator[Row]:
    """As usual, and then for each value of the player's first choice, and with each spend."""
    rule, actor = state.rule_of(attempt), state.characters[attempt.actor]
    mechanic, usual = state.book.formulas[rule.roll], [*asking.usual_answers(state, attempt)]
    values = state.values_in(attempt) | {key: value for key, value, _ in usual}
    asks = {label: it for label, it in rule.ask.items() if key_of(label) in mechanic.uses}
    said = listed(words for key, _, words in usual if words and key in mechanic.uses)
    yield Row(said or "As it stands", mechanic.odds(values, work))
    for label, ask in asks.items():
        if ask.cost or (ask.max is None and not ask.is_choice):
            yield Row(f"With {label}", mechanic.odds(values | {key_of(label): 1}, work))
    for label, ask in [(it, ask) for it, ask in asks.items() if ask.is_choice or ask.max][:1]:
        offered, every = asking.offers(state, ask, actor), reach(state.book, ask)
        for value in every[:: -(-len(every) // _MOST_ROWS)]:
            names = [name for name, it in offered.items() if ask.is_choice and it.value == value]
            having = f" ({listed(names)})" if 0 < len(names) <= 3 else ""
            spelt = f"d{value}" if any(it.spelt[:1] == "d" for it in offered.values()) else value
            yield Row(
                f"{label} {spelt}{having}", mechanic.odds(values | {key_of(label): value}, work)
            )


def _exhibit(state: State, move: str, rows: list[Row]) -> Exhibit:
    if outcomes := state.book.formulas[state.book.moves[move].roll].outcomes:
        cells = ((label, *(percent(it, 1) for it in odds.values())) for label, odds in rows)
        return Exhibit(move, ("", *outcomes), tuple(cells))
    return Exhibit(move, ("", "Mean", "Range"), tuple((it.label, *_spread(it.odds)) for it in rows))


def _spread(odds: dict[str, Fraction]) -> tuple[str, str]:
    results, mean = [*odds], sum(int(result) * it for result, it in odds.items())
    return f"{float(mean):.2f}", f"{results[0]} to {results[-1]}"


def _data(move: str, rows: list[Row]) -> dict[str, Any]:
    each_one = [{"label": label, "outcomes": odds} for label, odds in rows]
    return {"name": move, "outcomes": rows[0].odds, "rows": each_one}
