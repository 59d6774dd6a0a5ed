"""Runs each move on as far as it can go, and starts those that run by themselves."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from stakes.rulebook.playing import changes
from stakes.rulebook.playing.events import Advanced, Begun, Changed, Ended, Given, SecretsHeld, Told
from stakes.rulebook.playing.resuming import Resumed
from stakes.rulebook.playing.saving import saved
from stakes.rulebook.playing.state import (
    Attempt,
    Input,
    Person,
    SavedFrame,
    Secrets,
    Slots,
    State,
    WantedDice,
)
from stakes.rulebook.playing.story import opening
from stakes.rulebook.running.book import NEWLY_ROLLED, MoveRule
from stakes.rulebook.running.machine import makers_of, refresh
from stakes.rulebook.running.secrecy import joined, keeper_at
from stakes.rulebook.running.steps import can_follow
from stakes.rulebook.running.world import (
    CREATED,
    FUEL,
    GM,
    OPEN,
    UNROLLED,
    Frame,
    Holder,
    Stuck,
    id_of,
)
from stakes.rules import Event, Events, Line, Refusal, Throw, replace, thread_of

MOST_IN_A_ROW, _MOST_STEPS = 20, 400
_BEGUN = "!creation"
"""The slot that counts the moves of a character's creation that have begun, until all have."""


def new_attempt(
    state: State, move: MoveRule, frame: Frame, seat: int, names: Slots | None = None, **more: Any
) -> Attempt:
    first = SavedFrame(move.routine.name, 0, frame.actor.id, id_of(frame.target), names=names or {})
    return Attempt(state.conflicts + 1, move.label, frame.actor.id, seat, (first,), **more)


def due(state: State) -> Events:
    """Characters are made first, since a move may read what is rolled for them."""
    unmade = {attempt.actor for attempt in state.attempts.values() if _creates(state, attempt)}
    for person in state.characters.values() if state.book.triggered.get("creation") else ():
        if CREATED not in person.now and person.id not in unmade:
            return _next_of_creation(state, person)
        if UNROLLED in person.now:
            return _newly_rolled(state, person)
    for attempt in state.attempts.values():
        inputs = state.inputs.get(attempt.number, ())
        lacks_answers = (
            state.awaited(attempt) if attempt.is_for_many else attempt.waits_for and not inputs
        )
        is_ready = any(one.volunteers for one in inputs) or not (
            lacks_answers or (attempt.wanted and not inputs)
        )
        if is_ready and (unmade.isdisjoint(attempt.holders) or _creates(state, attempt)):
            return _advanced(state, attempt, inputs)
    return ()


def _creates(state: State, attempt: Attempt) -> bool:
    moves = state.book.triggered.get("creation", ()) if attempt.is_triggered else ()
    return any(move.label == attempt.move for move in moves)


def _next_of_creation(state: State, person: Person) -> Events:
    """Return the start of one move, as each may read what the last has rolled or asked."""
    begun = int(str(person.now.get(_BEGUN, 0)))
    move, *rest = state.book.triggered["creation"][begun:]
    noted = Changed(holder=person.id, slots={_BEGUN: begun + 1} if rest else {CREATED: 1})
    state = noted.apply(state)
    makers = [] if state.has_ended else makers_of(move, state.world())
    own = (actor for actor in makers if actor.id == person.id)
    return [noted, *(event for actor in own for event in _run_by_itself(state, move, actor))]


def _newly_rolled(state: State, person: Person) -> Events:
    noted = Changed(holder=person.id, slots={UNROLLED: None})
    actor, state = state.world().holders[person.id], noted.apply(state)
    names, moves = {UNROLLED: person.now[UNROLLED]}, state.book.triggered[NEWLY_ROLLED]
    return [
        noted,
        *(event for move in moves for event in _run_by_itself(state, move, actor, names)),
    ]


def throws(state: State) -> Iterator[Throw[State]]:
    for attempt in state.attempts.values():
        if (wanted := attempt.wanted) and attempt.number not in state.inputs:
            wanted = state.secrets.get(attempt.number, Secrets()).wanted or wanted
            seat, thread = state.seat_of(wanted.holder, attempt), thread_of(attempt.number)
            person = state.person(wanted.holder)
            about = (
                f"{person.name if person else state.seats[seat].name} rolls{_key_to_faces(wanted)}"
            )
            audience = state.with_the_gm(seat) if wanted.is_secret else None
            landed = partial(_landed, attempt.number, wanted.holder, audience)
            yield Throw(
                f"{thread}/{attempt.step}", seat, wanted.number, wanted.sides, about, thread, landed
            )


def triggered(state: State, when: str) -> list[Event[Any]]:
    """Return what the moves that run by themselves at this moment do, as far as they can go."""
    events: list[Event[Any]] = []
    for move in state.book.triggered.get(when, ()) if not state.has_ended else ():
        for actor in makers_of(move, state.world()):
            events += (more := _run_by_itself(state, move, actor))
            state = applied(state, more)
    return events


def refreshed(state: State, by: str) -> list[Changed]:
    world = state.world()
    world.fuel = FUEL * len(world.holders)
    try:
        refresh(world, by)
        return [
            *changes.events_of(state, changes.differences(world, 0), why=f"The new {by} refreshes")
        ]
    except Refusal:
        return []


def called_off(state: State, attempt: Attempt, why: str) -> Events:
    """Return the end of a move that is not settled, with all that it has taken given back."""
    world = state.world()
    try:
        for paid in reversed((*attempt.paid, *state.secrets.get(attempt.number, Secrets()).paid)):
            if (holder := world.holders.get(paid.holder)) and holder.now.get(paid.slot) == paid.now:
                holder.put(paid.slot, paid.was)
            elif holder and paid.by:
                holder.write(paid.slot, holder.read(paid.slot) - paid.by)
        refunds = [*changes.events_of(state, changes.differences(world, 0), attempt.number)]
    except Refusal:
        refunds = []
    return [Ended(conflict=attempt.number, line=Line(why, lasting=True, closes=True)), *refunds]


def applied(state: State, events: Iterable[Event[Any]]) -> State:
    for event in events:
        state = event.apply(state)
    return state


def _advanced(state: State, attempt: Attempt, inputs: tuple[Input, ...]) -> Events:
    """An answer may be legal only as far as its seat knows.

    That calls the move off. In a crowd it becomes the usual answer, so that the rest stand.
    """
    while True:
        resumed = None
        try:
            if attempt.step > _MOST_STEPS:
                raise Stuck(f"It has asked or thrown more than {_MOST_STEPS} times.")
            (resumed := Resumed(state, attempt, inputs)).run()
            return _events_of(resumed)
        except Refusal as refusal:
            faulty = [
                one for one in inputs if resumed and one.answers and one.holder == resumed.answering
            ]
            if isinstance(refusal, Stuck) or not faulty:
                return called_off(state, attempt, f"The rulebook cannot settle this. {refusal}")
            if not attempt.is_for_many:  # the refusal's own words could hold the secret
                why = "The rulebook cannot settle this. That answer is not open to them."
                return called_off(state, attempt, why)
            inputs = tuple(replace(one, answers={}) if one in faulty else one for one in inputs)


def _events_of(resumed: Resumed) -> list[Event[Any]]:
    state, attempt, number = resumed.state, resumed.attempt, resumed.attempt.number
    resumed.world.fuel = FUEL
    events: list[Event[Any]] = [*resumed.story.events(is_over=not resumed.machine.frames)]
    if not resumed.machine.frames:
        return [*events, Ended(conflict=number), *_further(resumed)]
    waiting = resumed.as_it_stands()
    if waiting.outcome and (not attempt.outcome or not _has_only_stood(state, attempt)):
        events.append(Told(conflict=number, line=resumed.story.so_far))
    events.append(Advanced(conflict=number, attempt=waiting))
    if not resumed.inputs_taken:  # sealed answers outlast a volunteer
        events += _sealed_again(state, attempt, waiting)
    return [*events, *_secrets_held(resumed)]


def _secrets_held(resumed: Resumed) -> Iterator[SecretsHeld]:
    state, number, holders = resumed.state, resumed.attempt.number, resumed.world.holders
    _, secrets, keeper = saved(resumed.machine.frames)
    paid = (*state.secrets.get(number, Secrets()).paid, *resumed.paid()[1])
    paid = () if resumed.attempt.is_rolled else paid
    payers = (one for one in paid if one.holder in holders)
    keeper = joined(keeper, *(keeper_at((holders[one.holder], one.slot)) for one in payers))
    if wanted := resumed.screened:  # its thrower may not be one who knows the rest
        thrower = state.with_the_gm(state.seat_of(wanted.holder, resumed.attempt))
        yield SecretsHeld(conflict=number, heard_by=thrower, secrets=Secrets(wanted=wanted))
    if keeper or paid:
        is_nobodys = keeper in (GM, OPEN) and not state.has_a_gm
        audience = () if is_nobodys else changes.kept_by(state, keeper or GM)
        secrets = replace(secrets, paid=paid, wanted=wanted)
        yield SecretsHeld(conflict=number, heard_by=audience, secrets=secrets)


def _has_only_stood(state: State, attempt: Attempt) -> bool:
    return all(one.spend == "" for one in state.inputs.get(attempt.number, ()))


def _sealed_again(state: State, attempt: Attempt, waiting: Attempt) -> Iterator[Given]:
    for one in state.inputs.get(attempt.number, ()):
        if not one.volunteers and one.holder in waiting.answered:
            yield Given(
                conflict=attempt.number, heard_by=(state.seat_of(one.holder, attempt),), input=one
            )


def _further(resumed: Resumed) -> Iterator[Begun]:
    state, attempt = resumed.state, resumed.attempt
    for move, actor, target in resumed.machine.further if attempt.follows < MOST_IN_A_ROW else ():
        if can_follow(move, frame := Frame(resumed.world, actor, target)):
            following = new_attempt(state, move, frame, attempt.seat, follows=attempt.follows + 1)
            yield Begun(following.number, following, opening(move, frame))
            state = replace(state, conflicts=following.number)
            break


def _run_by_itself(
    state: State, move: MoveRule, actor: Holder, names: Slots | None = None
) -> list[Event[Any]]:
    """It has a card in the story only if it must wait for someone, or leads on to another move."""
    frame = Frame(world := state.world(), world.holders[actor.id])
    seat = (
        state.gm.id if actor.id <= 0 or (person := state.person(actor.id)) is None else person.seat
    )
    attempt = new_attempt(state, move, frame, seat, names, is_triggered=True, can_be_dropped=False)
    try:
        if not can_follow(move, frame):
            return []
        (trial := Resumed(state, replace(attempt, number=0), world=world)).run()
        if not (trial.machine.frames or trial.machine.further):
            return [*trial.story.events(is_over=True)]
    except Refusal as refusal:
        return [Told(line=Line(f"The rulebook cannot settle {move.label}. {refusal}"))]
    return [Begun(attempt.number, attempt, opening(move, frame))]


def _landed(conflict: int, holder: int, audience: Any, faces: tuple[int, ...]) -> Given:
    return Given(conflict=conflict, heard_by=audience, input=Input(holder, faces=faces))


def _key_to_faces(wanted: WantedDice) -> str:
    """Return what each face of an ordinary die stands for, where that is not itself."""
    if wanted.faces:
        return ": " + ", ".join(f"{n} is {face}" for n, face in enumerate(wanted.faces[:20], 1))
    return ": 1 is −, 2 is blank, 3 is +" if wanted.lowest < 0 else ""
