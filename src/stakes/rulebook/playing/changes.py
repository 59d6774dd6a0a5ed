"""What has changed in a world since some moment, in words and as events."""

from collections.abc import Iterator

from stakes.rulebook.playing.events import Changed
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.parts import Flag, Rating, Resource, Things, Words, signed
from stakes.rulebook.running.secrecy import keeper_for
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import ENDED, OPEN, OUT, TURN, Holder, Keeper, Value, World
from stakes.rules import EVERYONE, THE_GM, Audience, Line, listed, quoted

Shown = int | str | tuple[str, ...]
Difference = tuple[Holder, str, Shown, Shown]
"""Whose, in which slot, and what that was and is."""


def differences(world: World, since: int) -> list[Difference]:
    """Return each slot that the journal has touched from this place on."""
    first: dict[tuple[Holder, str], Value | None] = {}
    for holder, slot, was in world.journal[since:]:
        first.setdefault((holder, slot), was)
    latest = {place: place[0].now.get(place[1]) for place in first}
    shown = []
    for values in (first, latest):
        for (holder, slot), value in values.items():
            holder.restore(slot, value)
        shown.append([_shown(*place) for place in first])
    changed = zip(first, *shown, strict=True)
    return [(*place, was, now) for place, was, now in changed if first[place] != latest[place]]


def in_words(changes: list[Difference]) -> str:
    """Return some changes of one holder as part of a sentence."""
    coming_or_going = {
        f"{slot}/{name}"
        for _, slot, was, now in changes
        if isinstance(was, tuple) and isinstance(now, tuple)
        for name in {*was} ^ {*now}
    }
    told = (change for change in changes if change[1].partition("\n")[0] not in coming_or_going)
    return listed([words for change in told for words in _worded(*change)])


def events_of(
    state: State, changes: list[Difference], conflict: int = 0, why: str = ""
) -> Iterator[Changed]:
    """Yield an event for each holder and audience."""
    parted: dict[tuple[Holder, Audience], list[Difference]] = {}
    for change in changes:
        parted.setdefault((change[0], audience_of(state, change[0], change[1])), []).append(change)
    for (holder, audience), own in parted.items():
        slots = {slot: holder.now.get(slot) for _, slot, _, _ in own}
        words = in_words(own)
        name = "" if holder is holder.world.table and not why else f"{holder.name}: "
        text = f"{why} {name}{words}.".strip()
        falls = any(slot == OUT and now for _, slot, _, now in own)
        line = (
            Line(
                text[0].upper() + text[1:],
                who=holder.name,
                recall="fall" if falls else "",
                lasting=bool(conflict),
            )
            if words
            else None
        )
        yield Changed(
            conflict=conflict, line=line, heard_by=audience, holder=holder.id, slots=slots
        )


def audience_of(state: State, holder: Holder, slot: str) -> Audience:
    if slot.startswith("!used "):
        table = holder.world.book.tables.get(slot.removeprefix("!used "))
        return EVERYONE if table is None or table.seen_by == "everyone" else ()
    return heard_by(state, holder, holder.kind.seen_by_at(slot))


def heard_by(state: State, holder: Holder, seen_by: str) -> Audience:
    return kept_by(state, keeper_for(holder, seen_by))


def kept_by(state: State, keeper: Keeper) -> Audience:
    if keeper == OPEN:
        return EVERYONE
    return state.with_the_gm(person.seat) if (person := state.person(keeper)) else THE_GM


def thing_in_words(things: Things, holder: Holder, slot: str, but: str = "") -> str:
    """Return a thing's rating and values, such as “d8, uses 2”. A value of 0 goes unsaid."""
    words = [things.scale.spelt(holder.read(slot))]
    for key, value in things.values.items():
        if key != but and value.shown_as != "nothing" and value.seen_by == "everyone":
            number = holder.read(f"{slot}\n{key}")
            plainly = f"{value.label.lower()} {value.spelling(number)}" if number else ""
            named = value.words.get(number, plainly)
            sharing = [one for one in things.values.values() if named in one.words.values()]
            words.append(f"{value.label.lower()} {named}" if named and sharing[1:] else named)
    return ", ".join(filter(None, words))


def _shown(holder: Holder, slot: str) -> Shown:
    part = holder.parts.get(slot)
    if isinstance(part, Things):
        return part.names(holder)
    return part.spelt(holder) if isinstance(part, Words) else holder.read(slot)


def _worded(holder: Holder, slot: str, was: Shown, now: Shown) -> Iterator[str]:
    part = holder.kind.part_at(slot)
    if was == now or (part and part.shown_as == "nothing"):
        return
    if slot == OUT:
        yield "out of action" if now else "back in action"
    elif slot == TURN and (following := holder.world.holders.get(int(str(now)))):
        yield f"it is {following.name}’s turn" if now else "it is nobody’s turn"
    elif slot == ENDED:
        yield "the game is over" if now else "the game goes on"
    elif isinstance(part, Things) and isinstance(was, tuple) and isinstance(now, tuple):
        yield from (
            f"{quoted(name, 120)} is gone from {part.label}" for name in was if name not in now
        )
        for name in (name for name in now if name not in was):
            values = thing_in_words(part, holder, f"{slot}/{name}")
            yield f"{quoted(name, 120)}{f' ({values})' if values else ''} is added to {part.label}"
    elif isinstance(part, Things):
        value = part.values.get(slot.partition("\n")[2])
        spelt = value.spelling if value else part.scale.spelt
        if (value.shown_as != "nothing") if value else part.scale.max is not None:
            label = f"{name_of(slot)}, {value.label.lower()}" if value else name_of(slot)
            yield f"{label} {spelt(int(str(was)))} → {spelt(int(str(now)))}"
    elif isinstance(part, Flag) and holder.id <= 0:
        yield f"{part.label} is {'on' if now else 'off'}"
    elif isinstance(part, Flag):
        yield f"{'marks' if now else 'clears'} {part.label}"
    elif isinstance(part, Words):
        yield f"{part.label} is now {quoted(now, 200)}"
    elif part:
        spelt = part.scale.spelt if isinstance(part, Rating) else signed
        spelt = part.spelling if isinstance(part, Resource) else spelt
        yield f"{part.label} {spelt(int(str(was)))} → {spelt(int(str(now)))}"
