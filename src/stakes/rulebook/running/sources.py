"""What the `from` of an ask offers."""

from collections.abc import Iterable, Iterator

from stakes.rulebook.running.book import RandomTable
from stakes.rulebook.running.offers import Offer, Source
from stakes.rulebook.running.parts import Kind, Part, Rating
from stakes.rulebook.running.places import Gatherer, label_of
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.world import Frame, ref_of

_MOST_OFFERS = 200


def rows_of(table: RandomTable, frame: Frame) -> Iterator[tuple[str, Offer]]:
    frame.world.burn(len(table.rows))
    return ((row.text.filled(frame)[:200], (row.low, "", None)) for row in table.rows)


def places_from(ask: Ask, gather: Gatherer, groups: dict[Kind, list[Part]]) -> Source:
    """Return a source of whatever is gathered. `groups` has its members, if it is a group."""
    ratings = {
        kind: [(part.label, part.key) for part in parts if isinstance(part, Rating)]
        for kind, parts in groups.items()
    }

    def source(frame: Frame) -> Iterable[tuple[str, Offer]]:
        holder = frame.own if frame.own.id > 0 else frame.actor
        if ask.where or not (group := ratings[holder.kind]):
            return _offered(ask, gather, frame)
        # A group of ratings is by far the commonest, so it is spared the rest.
        frame.world.burn(len(group) // 2)
        values = holder.values
        return [(label, (values[key], f"{holder.ref} {key}", None)) for label, key in group]

    return source


def _offered(ask: Ask, gather: Gatherer, frame: Frame) -> Iterator[tuple[str, Offer]]:
    labels: set[str] = set()
    for place in gather(frame)[:_MOST_OFFERS]:
        frame.world.burn(2)
        frame.item, (holder, slot) = place, place
        number, label, ref = holder.read(slot) if slot else 1, label_of(place), ref_of(place)
        frame.pick = number, label, ref  # a `where` may call it by the ask's own name
        if ask.where is None or ask.where(frame):
            labels.add(label := f"{label} ({holder.name})" if label in labels else label)
            yield label, (number, ref, None)
