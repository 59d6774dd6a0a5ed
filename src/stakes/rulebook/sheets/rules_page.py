"""A game's rules page, made from its program so that it cannot disagree with it."""

import re
from collections.abc import Iterable, Iterator

from stakes.rulebook.reading.written.roll_text import ENDLESS
from stakes.rulebook.reading.written.schema import Group
from stakes.rulebook.running.book import Book, Condition, MoveRule, RandomTable, Routine, Row
from stakes.rulebook.running.parts import Derived, Kind, Resource, Things, Words, signed
from stakes.rulebook.running.questions import Ask, choice_key
from stakes.rulebook.sheet import key_of
from stakes.rules import listed, secrets_apart

_WRAPPED = re.compile(r"(?<=[\w,;])\n(?=[^\W\d])")
"""A line that was broken in mid-sentence, to fit an editor."""
_WHEN = {
    "creation": "This happens as a character is made.",
    "scene start": "This happens as a scene starts.",
    "scene end": "This happens as a scene ends.",
    "session start": "This happens as a game session starts.",
    "session end": "This happens as a game session ends.",
}
_WHOSE = {
    "gm": "The GM’s move.",
    "foes": "For NPCs.",
    "fallen": "For those who are out of action.",
    "table": "Anyone can make it, with no character.",
}
_ASKED = {
    "player": "",
    "gm": " (the GM)",
    "opponent": " (the opponent)",
    "anyone": " (any volunteer)",
}
_LIMITS = {
    "at_zero": "At 0",
    "at_max": "When it is full",
    "past_max": "Past its max",
    "past_min": "Below its min",
}


def rules_page(book: Book) -> str:
    """Return the page as Markdown."""
    own_words = _WRAPPED.sub(" ", secrets_apart(book.heading.rules)[0])
    sheets = [block for kind in book.every_kind for block in _sheet(kind, book)]
    moves = [block for move in book.moves.values() for block in _move(move)]
    tables = [
        block for table in book.tables.values() if table.seen_by != "gm" for block in _table(table)
    ]
    return "\n\n".join(
        filter(
            None,
            [own_words, *sheets, *moves, *tables, book.heading.credits],
        )
    )


def _sheet(kind: Kind, book: Book) -> Iterator[str]:
    items = [
        f"- **{label}:** {listed(scale.names)}. {scale.about} {_allowance(scale, book)}".rstrip()
        for label, scale in kind.groups.items()
    ]
    for part in kind.parts.values():
        bounds = "" if part.seen_by == "gm" else part.limits_in_words
        if isinstance(part, Resource) and part.shown_as != "nothing":
            limits = (
                f"{_LIMITS[limit]}: {_routine(routine)}" for limit, routine in part.triggers.items()
            )
            extra = "" if part.most else ", but keeps any extra"
            comes_back = (
                f"It refreshes with each {part.refresh}{extra}." if part.refresh != "never" else ""
            )
            words = " ".join(filter(None, (part.about, bounds, comes_back, *limits)))
            items.append(f"- **{part.label}.** {words}".rstrip())
        elif isinstance(part, Derived) and part.shown_as != "nothing":
            items.append(" ".join(filter(None, (f"- **{part.label}.**", part.about, bounds))))
        elif isinstance(part, Words | Things) and (part.options or part.about or bounds):
            items.append(f"- **{part.label}.** {part.about} {bounds}".rstrip())
            items += [f"  - {option_in_words(part, label)}" for label in part.options]
    if items:
        yield {
            book.main: "## The sheet",
            book.table: "## What the table holds",
            book.gm: "## What the GM holds",
        }.get(kind, f"## {kind.label}")
        yield "\n".join(items)


def _allowance(scale: Group, book: Book) -> str:
    """Return what a new character shares among these, if that is a plain number or a house rule."""
    rules = {key_of(label): f"“{label}”" for label in book.house_rules}
    budget = scale.budget if scale.budget.isdecimal() else rules.get(key_of(scale.budget))
    highest = scale.max if scale.start_max is None else scale.start_max
    if scale.spread:
        return f"Share out {listed(map(signed, scale.spread))}."
    return f"Share out {budget} points, with at most {highest} in one." if budget else ""


def option_in_words(part: Words | Things, label: str) -> str:
    """Return an option of a pick or a list, with its values and what comes with it."""
    grant, values = part.options[label], part.values if isinstance(part, Things) else {}
    numbers = [
        f"{value.label.lower()} {value.spelling(grant.numbers[key])}"
        for key, value in values.items()
        if key in grant.numbers and value.shown_as != "nothing" and value.seen_by == "everyone"
    ]
    numbers += [f"{name} {given}" for name, given in grant.gives.items() if type(given) is int]
    named = f"{label} ({', '.join(numbers)})" if numbers else label
    return f"{named}: {grant.about}" if grant.about else named


def _move(move: MoveRule) -> Iterator[str]:
    yield f"## {move.label}"
    cost = f"It costs {move.cost_in_words}." if move.cost else ""
    reasons = _conditions(move.when)
    yield " ".join(
        filter(
            None,
            (
                move.about,
                _WHEN.get(move.on),
                _WHOSE.get(move.by) if move.by == "fallen" or not move.on else None,
                *reasons,
                cost,
                move.text.on_the_page,
            ),
        )
    )
    yield "\n".join(_ask(ask) for ask in move.routine.asks.values() if not ask.is_an_outcomes)
    if move.roll:
        lines = [line for line in move.roll.in_words.split("\n") if line]
        yield "**The roll.** " + "; ".join(lines) + "."
    yield _steps(move.routine.in_words)
    items = []
    for label, outcome in move.outcomes.items():
        choosing = move.routine.asks.get(choice_key(label))
        if outcome.text.pieces or outcome.in_words or choosing:
            items.append(
                f"- **{label}.** {outcome.text.on_the_page}{' Choose one.' * bool(choosing)}"
            )
            items += [*_options(choosing), *_bullets(outcome.in_words, "  ")]
    for label, side in move.side_results.items():
        items += [
            f"- **{label}**, when {side.in_words[0]}. {side.text.on_the_page}",
            *_bullets(side.in_words[1:], "  "),
        ]
    yield "\n".join(items)


def _conditions(when: list[Condition]) -> Iterator[str]:
    for _, reason in when:
        yield reason if reason.startswith("Only ") else f"It may be refused: “{reason}”"


def _ask(ask: Ask) -> str:
    who = _ASKED.get(ask.who, f" ({ask.who.replace('_', ' ')})")
    does = f"{ask.in_words}." if ask.in_words else ""
    words = " ".join(
        filter(
            None,
            (
                "After the roll." * ask.is_after,
                ask.about,
                does,
                *_conditions(ask.when),
            ),
        )
    )
    return "\n".join(
        [f"- **{ask.label}**{who}{':' * bool(words)} {words}".rstrip(), *_options(ask)]
    )


def _options(ask: Ask | None) -> Iterator[str]:
    # New things are under their list, with their values.
    options = [*ask.options.values()] if ask and not ask.gained_by else []
    if not any(option.about or option.in_words for option in options):
        yield from [f"  - {listed([option.label for option in options], 'or')}"] if options else []
        return
    for option in options:
        words = option.about or option.in_words
        yield f"  - {option.label}{f': {words}' if words else ''}"


def _table(table: RandomTable) -> Iterator[str]:
    yield f"## {table.label}"
    yield table.about
    rows = []
    for row in table.rows:
        band = _band(row)
        does = f" ({_routine(row.routine)})" if row.routine else ""
        number = "" if table.gets_used_up else f"**{band}:** "
        rows.append(f"- {number}{row.text.on_the_page}{does}")
    yield "\n".join(dict.fromkeys(rows))


def _band(row: Row) -> str:
    if row.low == -ENDLESS:
        return f"{row.high} or less"
    if row.high == ENDLESS:
        return f"{row.low} or more"
    return f"{row.low} to {row.high}" if row.high > row.low else str(row.low)


def _routine(routine: Routine) -> str:
    steps = "; ".join(line.strip() for line in routine.in_words).replace(":;", ":")
    return " ".join(filter(None, (routine.text.on_the_page, steps and f"{steps}.")))


def _steps(lines: list[str]) -> str:
    return "\n".join(_bullets(lines, ""))


def _bullets(lines: Iterable[str], indent: str) -> Iterator[str]:
    for line in lines:
        yield f"{indent}{line[: len(line) - len(line.lstrip())]}- {line.strip()}"
