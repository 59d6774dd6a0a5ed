"""A holder's values as a card shows them, and as the API gives them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, TypeVar

from stakes.core.seats import hears
from stakes.rulebook import writing
from stakes.rulebook.playing.changes import heard_by, thing_in_words
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.parts import (
    MOST_OF_ANYTHING,
    ROLLED,
    Derived,
    Flag,
    Part,
    Rating,
    Resource,
    Things,
    Words,
)
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import CREATED, FUEL, UNROLLED, Holder, World, ref_of
from stakes.rulebook.sheet import Sheet, key_of
from stakes.rules import Figure, Gauge, Refusal, Seat, Section, Shortcut

T = TypeVar("T")
P = TypeVar("P", bound=Part)
Taps = dict[str, tuple[Shortcut, ...]]
"""By a place, the moves that can start from it."""
_MOST_BOXES, _MOST_DOTS, _RESOURCES_AT_THE_TOP, _LETTERS_AT_A_GLANCE = 12, 5, 4, 24
_latest: tuple[tuple[object, ...], World] | None = None


def world_to_read(state: State) -> World:
    """Return a state's world, which its readers share until something in it changes."""
    global _latest
    parts, latest = (state.rules, state.characters, state.table_now, state.gm_now), _latest
    if latest is None or any(
        ours is not theirs for ours, theirs in zip(parts, latest[0], strict=True)
    ):
        latest = _latest = parts, state.world()
    return latest[1]


def worked_out(holder: Holder, readings: Iterable[T]) -> list[T]:
    """Return what is read from a sheet, or nothing if its formulas are too much to work out."""
    holder.world.fuel = FUEL // 4
    try:
        return [*readings]
    except Refusal:
        return []


def parts_seen(state: State, holder: Holder, seat: Seat | None = None) -> list[Part]:
    """Return the parts that a seat may see. With no seat, those that everyone may."""

    def is_seen(part: Part) -> bool:
        audience = heard_by(state, holder, part.seen_by)
        return audience is None or (seat is not None and hears(seat, audience))

    return [part for part in holder.parts.values() if part.shown_as != "nothing" and is_seen(part)]


def sections(holder: Holder, parts: list[Part], taps: Taps) -> Iterator[Section]:
    """Yield a sheet's sections, with what changes most at the top."""

    def section(title: str, layout: Any, own: Iterable[Part]) -> Section:
        rows = [(part.label, part.key, in_words(holder, part), gauge(holder, part)) for part in own]
        return _section(title, layout, rows, holder, taps)

    def listing(things: Things) -> Section:
        rows = []
        for slot in things.slots(holder):
            words, drawn = thing_as_shown(things, holder, slot)
            about = option.about if (option := things.option_for(name_of(slot))) else ""
            rows.append((name_of(slot), slot, ". ".join(filter(None, (words, about))), drawn))
        taken = f" ({things.load(holder)} of {things.room(holder)})" if things.size else ""
        return _section(things.label + taken, "list", rows, holder, taps)

    def of_type(kind: type[P]) -> list[P]:
        return [part for part in parts if isinstance(part, kind)]

    in_order = [
        section("", "columns", of_type(Resource)[:_RESOURCES_AT_THE_TOP]),
        section("", "ticks", of_type(Flag)),
        *(listing(things) for things in of_type(Things) if not things.is_written),
        *(
            section(group, "columns", ratings)
            for group, ratings in groupby(of_type(Rating), lambda rating: rating.group)
        ),
        section("", "scores", of_type(Derived)),
        *(listing(things) for things in of_type(Things) if things.is_written),
        section("", "columns", of_type(Resource)[_RESOURCES_AT_THE_TOP:]),
        section("", "list", (part for part in of_type(Words) if part.spelt(holder))),
    ]
    yield from (section for section in in_order if section.rows)


def _section(
    title: str,
    layout: Any,
    rows: list[tuple[str, str, str, Gauge | None]],
    holder: Holder,
    taps: Taps,
) -> Section:
    return Section(
        title,
        tuple((name, words) for name, _, words, _ in rows),
        layout,
        {name: drawn for name, _, _, drawn in rows if drawn},
        {name: taps[ref] for name, slot, _, _ in rows if (ref := ref_of((holder, slot))) in taps},
    )


def gauge(holder: Holder, part: Part) -> Gauge | None:
    """Return how a value is drawn, unless it reads better as words."""
    has, words = part.read(holder), in_words(holder, part)
    if is_yet_to_be_rolled(holder, part):
        return None
    if isinstance(part, Resource):
        return _counter_gauge(part, has, part.limits(holder.frame), words)
    if isinstance(part, Flag):
        return Gauge("boxes", has, words, 1 - has)
    if isinstance(part, Rating) and not part.scale.dice:
        least, most = part.scale.steps[0], part.scale.steps[-1]
        if least == 0 and most <= _MOST_DOTS:
            return Gauge("dots", has, words, most - has)
    return None


def _counter_gauge(part: Resource, has: int, limits: tuple[int, int], words: str) -> Gauge | None:
    least, most = limits
    is_drawn = part.shown_as in ("", "boxes", "clock") and not part.words
    if not (is_drawn and least == 0 < most <= _MOST_BOXES * part.per_box):
        return None
    kind: Any = "clock" if part.shown_as == "clock" else "boxes"
    return Gauge(kind, has, words, most - has, part.per_box)


def thing_as_shown(things: Things, holder: Holder, slot: str) -> tuple[str, Gauge | None]:
    """Return a thing's values in words, and the first of them that can be drawn."""
    words, frame = thing_in_words(things, holder, slot), things.frame_for(holder, slot)
    for key, value in things.values.items():
        has, limits = holder.read(f"{slot}\n{key}"), value.limits(frame)
        drawn = _counter_gauge(
            value,
            has,
            limits,
            f"{value.label} {value.spelling(has)} of {value.spelling(limits[1])}",
        )
        if drawn and value.seen_by == "everyone":
            return thing_in_words(things, holder, slot, but=key), drawn
    return words, None


def at_a_glance(holder: Holder, parts: list[Part]) -> Iterator[Gauge]:
    """Yield the first few resources, each as its name and number."""
    letters = 0
    known = (part for part in parts if not is_yet_to_be_rolled(holder, part))
    for part in (part for part in known if isinstance(part, Resource)):
        if letters and letters + len(part.label) > _LETTERS_AT_A_GLANCE:
            return
        letters += len(part.label) + 2
        yield Gauge("count", part.read(holder), f"{part.label} {part.spelt(holder)}")


def in_view(holder: Holder, parts: list[Part]) -> Iterator[Figure]:
    """Yield what the table holds, as it stays at the top of every page."""
    for part in sorted(parts, key=lambda part: not isinstance(part, Resource)):
        if isinstance(part, Things) and not part.values and part.scale.max is None:
            yield from [Figure(part.label, (), part.spelt(holder))] * bool(part.read(holder))
        elif isinstance(part, Things):
            for slot in part.slots(holder):
                words, drawn = thing_as_shown(part, holder, slot)
                yield Figure(name_of(slot), (drawn,) if drawn else (), "" if drawn else words)
        elif isinstance(part, Flag):
            yield from [Figure(part.label)] * part.read(holder)
        elif isinstance(part, Resource | Words) and part.spelt(holder):
            drawn = gauge(holder, part)
            yield Figure(part.label, (drawn,) if drawn else (), "" if drawn else part.spelt(holder))


def in_words(holder: Holder, part: Part) -> str:
    if is_yet_to_be_rolled(holder, part):
        return "to be rolled"
    most = part.most_in(holder, part.key) if isinstance(part, Resource) else MOST_OF_ANYTHING
    if most < MOST_OF_ANYTHING and part.shown_as != "die" and not getattr(part, "words", None):
        return f"{part.spelt(holder)} of {most // getattr(part, 'per_box', 1)}"
    if (
        isinstance(part, Rating)
        and wears_off(holder, part)
        and (written := holder.now.get(part.key + ROLLED, holder.written.get(part.key)))
        != part.read(holder)
    ):
        return f"{part.spelt(holder)} ({part.scale.spelt(int(str(written)))})"
    return part.spelt(holder)


def is_yet_to_be_rolled(holder: Holder, part: Part) -> bool:
    if part.key not in holder.kind.rolled or part.key in holder.now or holder.id <= 0:
        return False
    is_blank = (
        part.read(holder) == part.scale.usual
        if isinstance(part, Rating)
        else part.key not in holder.written
    )
    is_due = CREATED not in holder.now or part.key in holder.values.get(UNROLLED, ())
    return is_blank and is_due


def wears_off(holder: Holder, part: Part) -> bool:
    """Return whether the rules ever put a part back as it was written."""
    return part.refresh != "never" or not holder.world.book.names_reset.isdisjoint(
        (part.key, key_of(part.group))
    )


def as_written(holder: Holder) -> Sheet:
    """Return a sheet with what play has changed for good, such as an advance, written into it."""
    written: dict[str, Any] = writing.own_starts(holder.kind, holder.written)
    for part in writing.written_parts(holder.kind):
        values: dict[str, Any] = holder.written if wears_off(holder, part) else holder.values
        if isinstance(part, Things):
            written[part.key] = {
                name: values.get(f"{part.key}/{name}", 1) for name in values.get(part.key, ())
            }
        elif wears_off(holder, part) and part.seen_by == "gm" and part.key + ROLLED in holder.now:
            written[part.key] = holder.now[part.key + ROLLED]
        else:
            written[part.key] = values.get(part.key, "" if isinstance(part, Words) else 0)
    sheet = holder.sheet
    return writing.assembled(
        holder.kind, written, name=sheet.name, notes=sheet.notes, secret_notes=sheet.secret_notes
    )


def as_data(holder: Holder, parts: list[Part]) -> Iterator[tuple[str, Any]]:
    """Yield a holder's values by label, for the API."""
    lists = [part for part in parts if isinstance(part, Things)]
    ratings = {part.label: part.read(holder) for part in parts if isinstance(part, Rating)}
    yield from {
        "ratings": ratings
        | {
            name_of(slot): holder.read(slot)
            for things in lists
            if things.is_written
            for slot in things.slots(holder)
        },
        "resources": {
            part.label: part.read(holder) for part in parts if isinstance(part, Resource)
        },
        "derived": {part.label: part.read(holder) for part in parts if isinstance(part, Derived)},
        "flags": [part.label for part in parts if isinstance(part, Flag) and part.read(holder)],
        "words": {part.label: part.spelt(holder) for part in parts if isinstance(part, Words)},
        "lists": {
            things.label: {
                name_of(slot): thing_as_data(things, holder, slot) for slot in things.slots(holder)
            }
            for things in lists
        },
    }.items()


def thing_as_data(things: Things, holder: Holder, slot: str) -> dict[str, int]:
    rating = {} if things.scale.max is None else {"rating": holder.read(slot)}
    return rating | {
        key: holder.read(f"{slot}\n{key}")
        for key, value in things.values.items()
        if value.seen_by == "everyone"
    }
