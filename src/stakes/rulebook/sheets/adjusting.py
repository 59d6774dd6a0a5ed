"""Putting a holder's values right by hand."""

from collections.abc import Iterator
from typing import Any

from stakes.rulebook.playing import changes
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.parts import (
    MOST_OF_ANYTHING,
    MOST_THINGS,
    Flag,
    Kind,
    Part,
    Rating,
    Resource,
    Things,
)
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import ENDED, OUT, Holder, World
from stakes.rulebook.sheet import key_of
from stakes.rulebook.sheets import cards
from stakes.rulebook.sheets.sheet_forms import rating_field
from stakes.rules import (
    Events,
    Field,
    Forbidden,
    Malformed,
    Move,
    Name,
    Prompt,
    Seat,
    Shortcut,
    choice,
    find,
    match,
    quoted,
)
from stakes.rules.cast import KEPT, read


def adjust_shortcut(state: State, holder: Holder, seat: Seat) -> tuple[Shortcut, ...]:
    """Return a card's button, which opens the form with the values as they stand."""
    parts = _adjustable(cards.parts_seen(state, holder, seat))

    def shortcuts() -> Iterator[Shortcut]:
        values = {
            "name": holder.name,
            "now": {
                part.key: bool(part.read(holder)) if isinstance(part, Flag) else part.read(holder)
                for part in parts
                if not isinstance(part, Things)
            },
            "lists": {
                part.key: [_row(part, holder, slot) for slot in part.slots(holder)]
                for part in parts
                if isinstance(part, Things)
            },
            "out": (ENDED if holder.id <= 0 else OUT) in holder.now,
        }
        yield Shortcut("Adjust", "adjust", values)

    return tuple(cards.worked_out(holder, shortcuts()))


class Adjust(Move[State], tag="adjust"):
    """Set values by hand, in the open: one's own character's, the table's, or as the GM any."""

    needs_fresh_screen = True
    name: Name
    now: dict[str, Any] = {}
    lists: dict[str, Any] = {}
    """By a list's name, all that it is to hold: each thing with its `name` and its values."""
    out: bool | None = None
    """For the table, whether the game is over."""
    restore: bool = False

    @classmethod
    def card_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        world = cards.world_to_read(state)
        alike: dict[Kind, list[Holder]] = {}
        own = [world.table, *[world.gm] * (seat.is_gm or not state.has_a_gm)]
        for holder in (*own, *(world.holders[person.id] for person in KEPT.all(state, seat))):
            alike.setdefault(holder.kind, []).append(holder)
        for kind, holders in alike.items():
            if not (kind.parts or holders[0].id > 0):
                continue
            parts = _adjustable(cards.parts_seen(state, holders[0], seat))
            groups = {
                "now": [_field(part) for part in parts if not isinstance(part, Things)],
                "lists": [_list_field(part) for part in parts if isinstance(part, Things)],
            }
            fields = [choice("name", "Who?", [holder.name for holder in holders])]
            fields += [
                Field(name, "", "group", fields=tuple(own)) for name, own in groups.items() if own
            ]
            if holders[0].id > 0:
                fields += [
                    Field("out", "Out of action", "flag"),
                    Field("restore", "Put every rating back as the sheet has it", "flag"),
                ]
            elif state.has_ended and holders[0] is world.table:
                fields.append(Field("out", "The game is over", "flag"))
            label = "Adjust" if kind is world.book.main else f"Adjust {kind.label}"
            yield cls.ask(label, "card", *fields, note="It is told, and sets nothing off.")

    def events(self, state: State, seat: Seat) -> Events:
        holder = self._holder(state, seat, world := state.world())
        parts = {part.key: part for part in _adjustable(cards.parts_seen(state, holder, seat))}
        for part in holder.parts.values() if self.restore else ():
            if isinstance(part, Rating):
                part.reset(holder)
            for slot in part.slots(holder) if isinstance(part, Things) else ():
                holder.put(slot, None if slot in holder.written else holder.values[slot])
        for name, value in self.now.items():
            if value is not None:
                _set(
                    holder,
                    parts[
                        find(
                            key_of(name[:200]),
                            [key for key in parts if key not in holder.kind.lists],
                            "a resource",
                        )
                    ],
                    value,
                )
        for name, rows in self.lists.items():
            _fill(
                holder,
                holder.kind.lists[
                    find(
                        key_of(name[:200]),
                        [key for key in parts if key in holder.kind.lists],
                        "a list",
                    )
                ],
                rows or [],
            )
        if self.out is not None and holder is not world.gm:
            holder.put(OUT if holder.id > 0 else ENDED, 1 if self.out else None)
        changed = [change for change in changes.differences(world, 0) if change[2] != change[3]]
        return [*changes.events_of(state, changed, why=f"{seat.name} adjusts")]

    def _holder(self, state: State, seat: Seat, world: World) -> Holder:
        for holder in (world.table, world.gm):
            if match(self.name, [holder.name]) and not match(self.name, state.characters):
                if holder is world.gm and state.has_a_gm and not seat.is_gm:
                    raise Forbidden("Only the GM can adjust what the GM holds.")
                return holder
        return world.holders[KEPT.named(state, seat, self.name).id]


def _adjustable(parts: list[Part]) -> list[Part]:
    """Return the parts that play changes. The rest are edited on the sheet."""
    return [
        part
        for part in parts
        if isinstance(part, Resource | Flag)
        or (isinstance(part, Things) and (part.values or not part.is_written))
    ]


def _field(part: Part) -> Field:
    if isinstance(part, Resource):
        return Field(
            part.key,
            part.label,
            "number",
            least=-MOST_OF_ANYTHING if part.least else 0,
            most=MOST_OF_ANYTHING,
        )
    return Field(part.key, part.label, "flag")


def _list_field(things: Things) -> Field:
    rating = (
        [rating_field("rating", "Rating", things.scale)] if things.scale.max is not None else []
    )
    values = [_field(value) for value in things.values.values() if value.seen_by == "everyone"]
    return Field(
        things.key,
        things.label,
        "list",
        most=MOST_THINGS,
        fields=(Field("name", "Name", "line", most=200), *rating, *values),
    )


def _row(things: Things, holder: Holder, slot: str) -> dict[str, Any]:
    return {"name": name_of(slot)} | cards.thing_as_data(things, holder, slot)


def _set(holder: Holder, part: Part, value: Any) -> None:
    least, most = part.limits(holder.frame) if isinstance(part, Resource) else (0, 1)
    if (
        not isinstance(value, int)
        or (isinstance(value, bool) and isinstance(part, Resource))
        or not least <= value <= most
    ):
        raise Malformed(f"{quoted(part.label)} must be a whole number from {least:,} to {most:,}.")
    holder.put(part.key, int(value))


def _fill(holder: Holder, things: Things, rows: Any) -> None:
    if (
        not isinstance(rows, list)
        or len(rows) > MOST_THINGS
        or not all(isinstance(row, dict) for row in rows)
    ):
        raise Malformed(
            f"{quoted(things.label)} must list at most {MOST_THINGS} things, each with a name."
        )
    wanted = {read(Name, row.get("name") or things.label): row for row in rows}
    for name in [name for name in things.names(holder) if name not in wanted]:
        things.lose(holder, name)
    for name, row in wanted.items():
        slot = (
            f"{things.key}/{name}"
            if name in things.names(holder)
            else things.gain(holder, name, {})
        )
        for key, number in row.items() if slot else ():
            if key != "name" and number is not None:
                if (
                    key not in (*things.values, "rating")
                    or type(number) is not int
                    or abs(number) > MOST_OF_ANYTHING
                ):
                    raise Malformed(f"{quoted(name)} has no whole number {quoted(key)}.")
                holder.put(
                    slot if key == "rating" else f"{slot}\n{key}",
                    things.scale.rating_for(number) if key == "rating" else number,
                )
