"""The holders that built-in names stand for, and what is at a place."""

from collections.abc import Callable, Iterable

from stakes.rulebook.running.parts import Things, Words
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import TURN, Frame, Holder, Place, ref_of

Finder = Callable[[Frame], Place | None]
Gatherer = Callable[[Frame], list[Place]]


def _side(frame: Frame, npc: bool) -> list[Holder]:
    return [holder for holder in frame.world.characters() if holder.is_npc == npc]


def _everyone(frame: Frame) -> list[Holder]:
    return [*[frame.world.gm] * frame.world.has_a_gm, *_side(frame, npc=False)]


def _neighbour(frame: Frame, seats: int) -> Holder | None:
    """Players sit in the order in which their characters came in."""
    ring = sorted({frame.actor, *_side(frame, npc=False)}, key=lambda one: one.id)
    return ring[(ring.index(frame.actor) + seats) % len(ring)] if ring[1:] else None


CROWDS: dict[str, Callable[[Frame], list[Holder]]] = {
    "players": lambda frame: _side(frame, npc=False),
    "foes": lambda frame: _side(frame, npc=True),
    "characters": lambda frame: [*frame.world.characters()],
    "friends": lambda frame: [
        one for one in _side(frame, frame.actor.is_npc) if one is not frame.actor
    ],
    "fallen": lambda frame: frame.world.fallen(),
    "everyone": _everyone,
    "others": lambda frame: [one for one in _everyone(frame) if one is not frame.actor],
}
HOLDERS: dict[str, Callable[[Frame], Holder | None]] = {
    "me": lambda frame: frame.actor,
    "own": lambda frame: frame.own,
    "opponent": lambda frame: frame.target,
    "on_my_left": lambda frame: _neighbour(frame, 1),
    "on_my_right": lambda frame: _neighbour(frame, -1),
    "table": lambda frame: frame.world.table,
    "gm": lambda frame: frame.world.gm,
}
OF_ANY_HOLDER: dict[str, Callable[[Holder], int]] = {
    "npc": lambda holder: holder.is_npc,
    "has_turn": lambda holder: holder.world.table.now.get(TURN, 0) == holder.id,
}


def placed(frame: Frame, refs: Iterable[str]) -> list[Place]:
    return [place for ref in refs if (place := frame.world.place_of(ref))]


def members_of(gather: Gatherer, frame: Frame) -> list[Place]:
    """Return the ratings of some groups, or the things of some lists."""
    places = [member for place in gather(frame) for member in _members_at(place)]
    frame.world.burn(len(places))
    return places


def _members_at(place: Place) -> list[Place]:
    holder, key = place
    for owner in (holder, holder.world.table, holder.world.gm):
        if group := owner.kind.in_group(key):
            return [(owner, part.key) for part in group]
        if things := owner.kind.lists.get(key):
            return [(owner, slot) for slot in things.slots(owner)]
        if key in owner.parts:
            return [(owner, key)]
    return []


def words_at(place: Place) -> str:
    owner = place[0].owner_of(place[1])
    part = owner.parts.get(place[1])
    return part.spelt(owner) if isinstance(part, Words | Things) else label_of(place)


def described(place: Place | None) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    """Return the number, labels and places of a name that stands for this place."""
    if place is None:
        return 0, (), ()
    holder, slot = place
    return holder.read(slot) if slot else 1, (label_of(place),), (ref_of(place),)


def label_of(place: Place) -> str:
    holder, slot = place
    part = holder.owner_of(slot).parts.get(slot)
    return part.label if part else name_of(slot) or holder.name
