"""The characters that bots play, and that odds are counted for."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any

from stakes.rulebook import writing
from stakes.rulebook.lab.trying import once_created
from stakes.rulebook.running.book import Book
from stakes.rulebook.running.parts import ROLLED, Rating, Things, Words
from stakes.rulebook.sheet import Sheet
from stakes.rules import Refusal

_MOST, _WITH_NO_PLAYBOOKS, _MOST_RAISES, _TRAITS = 8, 4, 120, 3


def first_sheet(book: Book) -> Sheet:
    """Return the first ready-made, or else a blank sheet whose rolled ratings are middling."""
    if book.characters:
        return book.characters[0]
    blank = writing.sheet_from(book, {"name": "Someone"})
    now = once_created(book, book.usual_rules, blank, npc=False)
    rolled = {key: now.get(key + ROLLED) for key in book.main.rating_keys}
    return writing.sheet_from(book, {"name": "Someone"} | rolled)


@lru_cache(maxsize=64)
def party_of(book: Book) -> list[Sheet]:
    """Return the ready-mades, and a legal sheet for each playbook that has none."""
    picks = (part for part in book.main.parts.values() if isinstance(part, Words))
    playbook = next((part for part in picks if _gives_something(part)), None)
    wanted: list[dict[str, Any]] = []
    if playbook:
        taken = {sheet.by_label.get(playbook.label) for sheet in book.characters}
        unplayed = (label for label in playbook.options if label not in taken)
        wanted = [{"name": label, playbook.label: label} for label in unplayed]
    elif not book.characters:
        wanted = [{"name": f"Character {n + 1}"} for n in range(_WITH_NO_PLAYBOOKS)]
    made_up = (_made_up(book, fields, Random(fields["name"])) for fields in wanted[:_MOST])
    return [*book.characters[:_MOST], *made_up]


def _gives_something(pick: Words) -> bool:
    return any(grant.gives or grant.do for grant in pick.options.values())


def _made_up(book: Book, fields: dict[str, Any], random: Random) -> Sheet:
    """Return a sheet that is raised a step at a time, at random, as far as the rules allow."""
    for part in writing.written_parts(book.main):
        if isinstance(part, Words) and part.options:
            fields.setdefault(part.label, random.choice([*part.options]))
    sheet, refused = writing.sheet_from(book, fields), list[dict[str, Any]]()
    for _ in range(_MOST_RAISES):
        if not (raises := [one for one in _raises(book, sheet) if one not in refused]):
            break
        step = random.choice(raises)
        try:
            raised = writing.sheet_from(book, {"name": sheet.name} | sheet.by_label | step)
            is_legal = _problems(book, raised) <= _problems(book, sheet)
        except Refusal:
            is_legal = False
        if is_legal:
            sheet = raised
        else:
            refused.append(step)
    return sheet


def _raises(book: Book, sheet: Sheet) -> Iterator[dict[str, Any]]:
    """Yield each way to make a sheet one step better. With no limit, that stops halfway."""
    written = sheet.by_label
    for part in writing.written_parts(book.main):
        if isinstance(part, Words) or part.scale.start:
            continue
        scale = part.scale
        is_limited = scale.budget or scale.spread or book.points_left or book.of_a_new_sheet
        steps = scale.steps if is_limited else scale.steps[: len(scale.steps) // 2 + 1]
        if isinstance(part, Rating):
            yield from ({part.label: step} for step in _above(written[part.label], steps))
        elif isinstance(part, Things):
            held = written[part.label]
            names = part.options or [f"{part.label} {n + 1}" for n in range(_TRAITS)]
            if len(held) < (_MOST if is_limited else _TRAITS):
                new = (name for name in names if name not in held)
                yield from ({part.label: held | {name: None}} for name in new)
            for name, rating in held.items():
                yield from ({part.label: held | {name: step}} for step in _above(rating, steps))


def _above(rating: int, steps: list[int]) -> list[int]:
    return [step for step in steps if step > rating][:1]


def _problems(book: Book, sheet: Sheet) -> set[str]:
    return {*writing.creation_problems(book, sheet, book.usual_rules)}
