"""The steps of a move that neither ask nor throw. Each function here makes one."""

from collections.abc import Callable, Sequence

from stakes.rulebook.running.asking import why_not_begun
from stakes.rulebook.running.book import MoveRule, Outcome, RandomTable, Step, Template
from stakes.rulebook.running.machine import Machine, is_open_to, why_not
from stakes.rulebook.running.parts import ROLLED, Things, Words
from stakes.rulebook.running.places import Finder, Gatherer, described
from stakes.rulebook.running.questions import GIVEN, Ask
from stakes.rulebook.running.rolls import OUTCOME
from stakes.rulebook.running.secrecy import mark, watched
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import ENDED, OUT, TURN, UNROLLED, Frame, Getter, Place, ref_of
from stakes.rules import match

Binding = Callable[[Frame], tuple[int, tuple[str, ...], tuple[str, ...]]]
"""Gives a name's number, labels and places."""
_NAME_LETTERS = 120


class Jump:
    """The step that goes on from another, unless a condition holds."""

    def __init__(self, unless: Getter | None = None, to: int = 0) -> None:
        self.unless, self.to = unless, to

    def __call__(self, machine: Machine, frame: Frame) -> None:
        if self.unless is None or not self.unless(frame):
            frame.at = self.to


class NextOf(Jump):
    """The step that gives a name the next of a loop's places, or leaves the loop."""

    def __init__(self, key: str, queue: str) -> None:
        super().__init__()
        self.key, self.queue = key, queue

    def __call__(self, machine: Machine, frame: Frame) -> None:
        while refs := frame.names.get(self.queue):
            frame.names[self.queue] = refs[1:]
            if place := frame.world.place_of(refs[0]):
                return frame.bind(self.key, *described(place))
        frame.at = self.to
        return None


class Settle:
    """The step that tells a move's result."""

    def __init__(self, move: MoveRule) -> None:
        self.move = move

    def __call__(self, machine: Machine, frame: Frame) -> None:
        labels = frame.names.get(OUTCOME)
        machine.listener.settled(
            self.move, frame, self.move.outcomes.get(labels[0]) if labels else None
        )


def let(key: str, amount: Getter) -> Step:
    def step(machine: Machine, frame: Frame) -> None:
        frame.names[key] = int(amount(frame))

    return step


def let_stand_for(key: str, binding: Binding) -> Step:
    return lambda machine, frame: frame.bind(key, *binding(frame))


def those_that_fit(gather: Gatherer, holds: Getter, name: str, frame: Frame) -> list[Place]:
    """Return the places that pass a `where`, in which a loop's name is the one being tested."""
    fitting = []
    for place in gather(frame):
        frame.item = place
        if name:
            frame.bind(name, *described(place))
        fitting += [place] * bool(holds(frame))
    return fitting


def start_loop(queue: str, gather: Gatherer) -> Step:
    def step(machine: Machine, frame: Frame) -> None:
        frame.names[queue] = tuple(map(ref_of, gather(frame)))

    return step


def change(gather: Gatherer, sign: str, amount: Getter) -> Step:
    direction = {"+=": 1, "-=": -1, "=": 0}[sign]

    def step(machine: Machine, frame: Frame) -> None:
        number = int(amount(frame))
        for holder, slot in gather(frame) if number or not direction else ():
            holder.write(slot, holder.read(slot) + direction * number if direction else number)

    return step


def change_if_had(gather: Gatherer, sign: str, amount: Getter, label: str) -> Step:
    """Like `change`, but it says so if someone's kind of sheet has no such value."""
    changing = change(gather, sign, amount)

    def step(machine: Machine, frame: Frame) -> None:
        for holder, slot in gather(frame):
            if slot not in holder.owner_of(slot).parts:
                machine.listener.said(frame, f"{holder.name} has no {label} to change.", False)
        changing(machine, frame)

    return step


def write_words(gather: Gatherer, words: Template) -> Step:
    def step(machine: Machine, frame: Frame) -> None:
        text = words.filled(frame)[:1_000]
        for holder, key in gather(frame):
            if isinstance(part := (owner := holder.owner_of(key)).parts.get(key), Words):
                owner.put(key, match(text, part.options) or text)

    return step


def reset(gather: Gatherer) -> Step:
    def step(machine: Machine, frame: Frame) -> None:
        for holder, slot in gather(frame):
            holder = holder.owner_of(slot)
            if "\n" in slot:
                holder.put(slot, None)
            elif "/" in slot:
                holder.put(slot, holder.written.get(slot, holder.values.get(slot)))
            for part in [*holder.kind.in_group(slot), *filter(None, [holder.parts.get(slot)])]:
                part.reset(holder)

    return step


def keep_as_rolled(keys: Sequence[str]) -> Step:
    """Return the step after which these values go back to what they are now, when reset."""

    def step(machine: Machine, frame: Frame) -> None:
        for key in frame.names.get(UNROLLED, keys):
            frame.actor.put(key + ROLLED, frame.actor.now.get(key))

    return step


def shuffle(table: RandomTable) -> Step:
    return lambda machine, frame: frame.world.table.put(table.used_slot, None)


def gain(lists: Gatherer, name: Template, numbers: dict[str, Getter], like: Finder | None) -> Step:
    """Return the step that adds a thing, with the values of the one that it is `like`, if any."""

    def step(machine: Machine, frame: Frame) -> None:
        gained, called = None, " ".join(name.filled(frame).split())[:_NAME_LETTERS]
        values = _values_at(like(frame)) if like else {}
        values |= {key: int(get(frame)) for key, get in numbers.items()}
        for holder, key in lists(frame):
            if things := (owner := holder.owner_of(key)).kind.lists.get(key):
                slot = things.gain(owner, called or things.label, values)
                gained = (owner, slot) if slot else None
        frame.bind("gained", *described(gained))

    return step


def mean_what_was_gained(key: str) -> Step:
    """Return the step after which an answer is the thing that it gained, which may be a copy."""

    def step(machine: Machine, frame: Frame) -> None:
        names, was = frame.names, frame.pick
        if gained := names.get("gained@"):
            places = names.get(f"{key}@", ())
            names[f"{key}@"] = tuple(gained[0] if ref == was[2] else ref for ref in places)
            for running in machine.frames:
                if running.names is names and running.pick == was:
                    running.pick = *was[:2], gained[0]

    return step


def _values_at(place: Place | None) -> dict[str, int]:
    things = place[0].kind.part_at(place[1]) if place and "/" in place[1] else None
    if not (place and isinstance(things, Things)):
        return {}
    holder, slot = place
    values = {key: holder.read(f"{slot}\n{key}") for key in things.values}
    return values | {"rating": holder.read(slot)}


def lose(gather: Gatherer, every_copy: bool) -> Step:
    def step(machine: Machine, frame: Frame) -> None:
        places = gather(frame)
        if not every_copy:  # each holder's first
            places = [*dict(reversed(places)).items()]
        frame.world.falls_short |= not places
        for holder, slot in places:
            if things := holder.kind.lists.get(slot.partition("/")[0]):
                things.lose(holder, name_of(slot))

    return step


def say(words: Template, is_secret: bool) -> Step:
    return lambda machine, frame: machine.listener.said(frame, words.filled(frame), is_secret)


def also(move: MoveRule, side_result: Outcome) -> Step:
    return lambda machine, frame: machine.listener.also(move, frame, side_result)


def make(
    move: MoveRule, by: Finder | None, against: Finder | None, given: dict[str, Binding]
) -> Step:
    """Return the step that makes a move within this one. One that is not allowed is passed over."""

    def step(machine: Machine, frame: Frame) -> None:
        for name in move.exports:
            frame.names.pop(f"{move.key}.{name}", None)
        if (actor := by(frame) if by else (frame.actor, "")) is None:
            return
        target = against(frame) if against else frame.target and (frame.target, "")
        inner = machine.call(move.routine, actor[0], target[0] if target else None)
        for key, binding in given.items():
            answer, keeper = watched(binding, frame)
            _answer_for(move.routine.asks[key], inner, *answer)
            mark(inner, [key], keeper)
        inner.names[GIVEN] = tuple(given)
        if (move.only_if and not move.only_if(inner)) or why_not_begun(move, inner):
            machine.frames.pop()
        else:
            machine.listener.began(inner)

    return step


def _answer_for(
    ask: Ask, frame: Frame, number: int, labels: Sequence[str], places: Sequence[str]
) -> None:
    """Answer an ask as its caller says. A rating of that name is the new actor's own."""
    offers = ask.offers(frame) if ask.kind == "choice" else {}
    numbered = (label for label, offer in offers.items() if offer[2] and offer[0] == number)
    label = match(labels[0], offers) if labels else next(numbered, None)
    if label and not (places and "/" in places[0]):
        number, place, _ = offers[label]
        labels, places = (label,), (place,) if place else ()
    frame.bind(ask.key, number, tuple(labels), tuple(places))


def lead_on(move: MoveRule) -> Step:
    """Return the step after which another move follows this one, on a card of its own."""

    def step(machine: Machine, frame: Frame) -> None:
        maker = {"gm": frame.world.gm, "table": frame.world.table}.get(move.by, frame.actor)
        machine.further.append((move, maker, frame.target if move.against else None))

    return step


def can_follow(move: MoveRule, frame: Frame) -> bool:
    return is_open_to(move, frame) and not why_not(move, frame)


def pass_turn(find: Finder | None) -> Step:
    def step(machine: Machine, frame: Frame) -> None:
        place = find and find(frame)
        frame.world.table.put(TURN, place[0].id if place else None)

    return step


def stop(machine: Machine, frame: Frame) -> None:
    """End the move, from its own steps or from those of one of its answers."""
    for running in machine.frames:
        if running.names is frame.names:
            running.at = len(running.routine.steps)


def put_out(machine: Machine, frame: Frame) -> None:
    frame.actor.put(OUT, 1)


def end_the_game(machine: Machine, frame: Frame) -> None:
    frame.world.table.put(ENDED, 1)
