"""What a group prints: the moves in brief, and sheets that are blank or ready-made."""

from collections.abc import Iterator

from stakes.rulebook import writing
from stakes.rulebook.running.book import Book, MoveRule, Outcome
from stakes.rulebook.running.parts import Derived, Part, Rating, Resource, Things, Words
from stakes.rulebook.running.questions import Ask, choice_key
from stakes.rulebook.running.world import Holder
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rulebook.sheets import cards
from stakes.rulebook.sheets.rules_page import option_in_words
from stakes.rules import Card, Section, listed, replace

_LINES, _MOST_OPTIONS, _BRIEF = 4, 10, 70


def reference(book: Book, rules: dict[str, int]) -> str:
    """Return the moves that players make or roll, as Markdown."""
    told: dict[str, str] = {}
    moves = (move for move in book.moves.values() if move.by not in ("gm", "foes"))
    blocks = [block for move in moves if move.alone or move.roll for block in _in_brief(move, told)]
    said = " ".join(blocks).casefold()
    named = [
        f"{label} {rules[key_of(label)]}"
        for label in book.house_rules
        if key_of(label).replace("_", " ") in said
    ]
    return "\n\n".join(
        [*blocks, *_price_lists(book), *["### Numbers", ", ".join(named)] * bool(named)]
    )


def _price_lists(book: Book) -> Iterator[str]:
    for things in book.main.lists.values():
        if (
            any(grant.numbers for grant in things.options.values())
            and len(things.options) <= _MOST_OPTIONS
        ):
            yield f"### {things.label}"
            yield "; ".join(
                option_in_words(things, label).partition(":")[0] for label in things.options
            )


def _in_brief(move: MoveRule, told: dict[str, str]) -> Iterator[str]:
    """`told` has the move under which each long line was first given, so that none is repeated."""

    def once(words: str) -> str:
        first = told.setdefault(words, move.label) if len(words) > _BRIEF else move.label
        return words if first == move.label else f"As for {first}."

    yield f"### {move.label}"
    yield f"{move.about} It costs {move.cost_in_words}.".strip() if move.cost else move.about
    asks = [ask for ask in move.routine.asks.values() if not (ask.is_given or ask.is_an_outcomes)]
    lines = [("Choose", listed(_named(ask) for ask in asks if not ask.is_after))]
    lines += [("Roll", move.roll.in_words.strip().replace("\n", "; ") if move.roll else "")]
    lines += [("Then you may", listed(_named(ask) for ask in asks if ask.is_after))]
    lines += [(label, _result(outcome, move)) for label, outcome in move.outcomes.items()]
    if not move.outcomes and len(steps := _steps(move.routine.in_words)) <= 2 * _BRIEF:
        lines.append(("Then", steps))
    yield "\n".join(f"- **{label}:** {once(words)}" for label, words in lines if words)


def _named(ask: Ask) -> str:
    price = ask.in_words.partition(";")[0] if ask.cost else ""
    notes = ("GM" * (ask.who == "gm"), price if len(price) <= _BRIEF // 2 else "")
    return f"{ask.label} ({', '.join(filter(None, notes))})" if any(notes) else ask.label


def _result(outcome: Outcome, move: MoveRule) -> str:
    choosing = move.routine.asks.get(choice_key(outcome.label))
    choice = f"{listed(choosing.options, 'or')}." if choosing else ""
    steps = _steps(outcome.in_words)
    parts = outcome.text.on_the_page, choice, steps if len(steps) <= _BRIEF else ""
    return " ".join(filter(None, parts))


def _steps(lines: list[str]) -> str:
    return "; ".join(line.strip() for line in lines).replace(":;", ":")


def sheets(book: Book, rules: dict[str, int]) -> list[Card]:
    blank = writing.alone(book, writing.sheet_from(book, {"name": "A"}), rules)
    ready = (
        _card(writing.alone(book, sheet.in_public(), rules), sheet) for sheet in book.characters
    )
    return [_card(blank, None), *ready]


def _card(holder: Holder, sheet: Sheet | None) -> Card:
    """With no sheet, whatever a player would write is left empty."""
    parts = [
        part
        for part in holder.parts.values()
        if part.shown_as != "nothing" and part.seen_by != "gm"
    ]
    numbers = [part for part in parts if not isinstance(part, Things | Words)]
    sections = cards.worked_out(holder, cards.sections(holder, numbers, {}))
    unknown = {part.label for part in numbers if _is_unknown(part, holder, is_blank=not sheet)}
    sections = [_emptied(section, unknown) for section in sections]
    words = tuple((part.label, _written(holder, part)) for part in parts if isinstance(part, Words))
    lists = (_lines(holder, part) for part in parts if isinstance(part, Things))
    notes = Section("Notes", (("", sheet.notes if sheet else ""),), "prose")
    every = Section("", words, "list"), *sections, *lists, notes
    return Card(sheet.name if sheet else "", sections=tuple(one for one in every if one.rows))


def _is_unknown(part: Part, holder: Holder, is_blank: bool) -> bool:
    """Return whether a value is still to be rolled, or on a blank sheet to be chosen."""
    if isinstance(part, Resource):
        return bool(part.rolled_with) or (is_blank and not part.most_in(holder, part.key))
    return is_blank and isinstance(part, Rating | Derived)


def _emptied(section: Section, labels: set[str]) -> Section:
    rows = (
        (name, words if name in section.gauges or name not in labels else "")
        for name, words in section.rows
    )
    return replace(section, rows=tuple(rows))


def _written(holder: Holder, part: Words) -> str:
    return part.spelt(holder) or _choices(part)


def _choices(part: Part) -> str:
    options = [*part.options] if isinstance(part, Words | Things) else []
    return " · ".join(options) if len(options) <= _MOST_OPTIONS else ""


def _lines(holder: Holder, things: Things) -> Section:
    (held,) = cards.worked_out(holder, cards.sections(holder, [things], {})) or [Section("", ())]
    spare = max(_LINES - len(held.rows), 2 - len(held.rows) % 2)
    choices = "" if held.rows else _choices(things)
    title = f"{things.label} ({choices})" if choices else things.label
    return replace(held, title=title, layout="list", rows=(*held.rows, *[("", "")] * spare))
