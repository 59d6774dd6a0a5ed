"""Takes a move's steps one by one, until it ends or must wait."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from stakes.rulebook.running.book import (
    MoveRule,
    Outcome,
    RandomTable,
    Routine,
    Template,
    hindrance,
)
from stakes.rulebook.running.parts import Resource
from stakes.rulebook.running.secrecy import keeper_of_name, mark
from stakes.rulebook.running.thing_names import name_of
from stakes.rulebook.running.world import (
    FUEL,
    OPEN,
    OUT,
    Frame,
    Holder,
    Keeper,
    Stuck,
    World,
    ref_of,
)

if TYPE_CHECKING:
    from stakes.rulebook.running.asking import Form
    from stakes.rulebook.running.offers import Offers
    from stakes.rulebook.running.questions import Ask
    from stakes.rulebook.running.rolls import Roll

_MOST_FRAMES = 60


class Waiting(Exception):
    """An answer or some dice are wanted. The step that wants them is taken again once they come."""


class Players(Protocol):
    """Whoever answers a move's questions and throws its dice. Any of these may raise `Waiting`."""

    follows_routine: bool
    """Whether they give each `routine_answer` unasked, and unheard."""

    def begin(self, form: "Form", frame: Frame, holders: Sequence[Holder]) -> bool:
        """Return whether to go on with the move, once these holders are ready to answer a form."""

    def answer(self, ask: "Ask", frame: Frame, offers: "Offers") -> Any:
        """Return what `frame.own` answers, or None for the usual answer."""

    def volunteers(self, machine: "Machine", ask: "Ask", frame: Frame) -> None:
        """Have any who do so at once take up an invitation."""

    def considers(self, ask: "Ask") -> bool:
        """Return whether anyone might take a spend. If not, it is not worked out."""

    def spend(self, roll: "Roll", frame: Frame, asks: "Sequence[Ask]") -> "tuple[Ask, Any] | None":
        """Return what `frame.own` takes after a roll and with which choice, or None to stand."""

    def throw(self, thrower: Holder, wanted: "Wanted") -> Sequence[int]:
        """Return the faces that fall."""


class Wanted(NamedTuple):
    slot: str
    number: int
    faces: Sequence[int]
    keeper: Keeper = OPEN


class Listener:
    """Hears what happens as a move runs, to tell it or to count it."""

    def began(self, frame: Frame) -> None:
        """A move is made within another."""

    def chose(self, ask: "Ask", frame: Frame, number: int, labels: tuple[str, ...]) -> None:
        """`frame.own` has answered."""

    def rolled(self, roll: "Roll", frame: Frame, is_final: bool) -> None:
        """Dice have fallen. Unless they are final, someone may still spend."""

    def settled(self, move: MoveRule, frame: Frame, outcome: Outcome | None) -> None:
        """A move has its result."""

    def also(self, move: MoveRule, frame: Frame, side_result: Outcome) -> None:
        """A side result holds."""

    def said(self, frame: Frame, words: str, is_secret: bool) -> None:
        """A `say` step has been taken."""

    def drew(self, table: RandomTable, frame: Frame, text: Template) -> None:
        """A row of a table has come up."""

    def set_off(self, routine: Routine, frame: Frame) -> None:
        """A value has reached a limit that has a trigger."""

    def ended(self, frame: Frame) -> None:
        """A routine has taken its last step."""


class Machine:
    def __init__(self, world: World, players: Players, listener: Listener) -> None:
        self.world, self.players, self.listener = world, players, listener
        self.frames: list[Frame] = []
        self.further: list[tuple[MoveRule, Holder, Holder | None]] = []
        """The moves that this one leads on to, each of which runs by itself afterwards."""

    def call(self, routine: Routine, actor: Holder, target: Holder | None = None) -> Frame:
        """Return a new frame, which runs before those that are under way."""
        if len(self.frames) > _MOST_FRAMES:
            raise Stuck("Its moves make each other again and again.")
        frame = Frame(self.world, actor, target)
        frame.routine = routine
        self.frames.append(frame)
        return frame

    def run(self) -> None:
        """Take steps until none is left. Raise `Waiting` or `Stuck` if that cannot be done."""
        frames, world = self.frames, self.world
        first = frames[0].routine.move if frames else None
        world.fuel, world.is_creating = FUEL, first is not None and first.on == "creation"
        while frames or world.set_off:
            if world.set_off:
                self._call_triggers()
                continue
            frame = frames[-1]
            steps, weight, depth = frame.routine.steps, frame.routine.weight, len(frames)
            try:
                while (at := frame.at) < len(steps):
                    frame.at, world.fuel = at + 1, world.fuel - weight
                    if world.fuel < 0:
                        world.burn(0)
                    steps[at](self, frame)
                    if world.set_off or len(frames) != depth:
                        self.put_in_order(depth)
                        break
                else:
                    self._finish(frames.pop())
            except Waiting:
                frame.at -= 1
                raise

    def put_in_order(self, depth: int) -> None:
        """Have the frames that were called above this depth run in the order of their calls."""
        self.frames[depth:] = self.frames[depth:][::-1]

    def _call_triggers(self) -> None:
        """Call each in the order that it was set off.

        One that is under way for that value is called again only with less excess, so that it ends.
        """
        pending, self.world.set_off = self.world.set_off, []
        for routine, holder, excess, thing, keeper in reversed(pending):
            places = (ref_of((holder, thing)),) if thing else ()
            own = (one for one in self.frames if one.routine is routine and one.actor is holder)
            same = (one for one in own if one.names.get("thing@", ()) == places)
            if all(one.at and excess < one.names.get("excess", 0) for one in same):
                frame = self.call(routine, holder, self._opponent_of(holder))
                frame.names["excess"] = excess
                mark(frame, ["excess"], keeper)
                if thing:
                    frame.bind("thing", 1, (name_of(thing),), places)
                self.listener.set_off(routine, frame)

    def _opponent_of(self, holder: Holder) -> Holder | None:
        """Return whoever faces a holder in the latest move that is against someone."""
        sides = ((frame.actor, frame.target) for frame in reversed(self.frames) if frame.target)
        pair = next((pair for pair in sides if holder in pair), (None, None))
        return pair[pair[0] is holder]

    def _finish(self, frame: Frame) -> None:
        self.listener.ended(frame)
        move = frame.routine.move
        if move and move.exports and self.frames and frame.routine is move.routine:
            caller = self.frames[-1]
            for name in sorted(move.exports & frame.names.keys()):
                caller.names[exported := f"{move.key}.{name}"] = frame.names[name]
                mark(caller, [exported.rstrip(":@")], keeper_of_name(frame, name))


def why_not(move: MoveRule, frame: Frame) -> str:
    """Return why the frame's actor cannot make a move now, or ""."""
    if reason := hindrance(move.when, frame):
        return reason
    if move.cost and not can_pay(move.cost, frame):
        short = f"{frame.actor.name} cannot pay" if frame.actor.id > 0 else "cannot be paid"
        return f"It costs {move.cost_in_words}, which {short}."
    return ""


def is_open_to(move: MoveRule, frame: Frame) -> bool:
    """Return whether a move is one of the frame's actor's at all."""
    actor = frame.actor
    return (
        (OUT in actor.now) == (move.by == "fallen")
        and move.is_for(actor)
        and (not move.only_if or bool(move.only_if(frame)))
    )


def pay(cost: Sequence[Any], frame: Frame) -> bool:
    """Take a cost's steps, which need no machine. Return whether all of it was paid."""
    frame.world.falls_short = False
    frame.world.burn(3 * len(cost))
    for step in cost:
        step(None, frame)
    return not frame.world.falls_short


def can_pay(cost: Sequence[Any], frame: Frame) -> bool:
    before = frame.world.mark()
    try:
        return pay(cost, frame)
    finally:
        frame.world.roll_back(before)


def can_spare(cost: Sequence[Any], frame: Frame) -> bool:
    """Return whether a cost can be paid without setting off a trigger."""
    world = frame.world
    before = world.mark()
    try:
        return pay(cost, frame) and len(world.set_off) == before[1]
    finally:
        world.roll_back(before)


def makers_of(move: MoveRule, world: World) -> list[Holder]:
    """Return everyone in the story for whom a move is meant."""
    people = world.fallen() if move.by == "fallen" else world.characters()
    return [holder for holder in (world.table, world.gm, *people) if move.is_for(holder)]


def refresh(world: World, by: str) -> None:
    """Put back whatever refreshes with each scene, or with each session."""
    for holder in world.holders.values():
        for part in holder.kind.refreshing:
            if part.refresh == by and not (isinstance(part, Resource) and part.has_extra(holder)):
                part.reset(holder)
        for things, value in holder.kind.refreshing_values:
            for thing in things.slots(holder) if value.refresh == by else ():
                holder.put(f"{thing}\n{value.key}", None)
