"""A waiting machine's frames as plain data, with their secrets apart, and back again."""

from collections.abc import Sequence
from typing import NamedTuple

from stakes.rulebook.playing.state import Attempt, SavedFrame, Secrets, Slots
from stakes.rulebook.running.machine import Machine
from stakes.rulebook.running.rolls import SCREEN
from stakes.rulebook.running.secrecy import joined, keeper_of_name
from stakes.rulebook.running.world import OPEN, Frame, Keeper, Stuck, id_of

_PICK = "!pick"


class Saved(NamedTuple):
    frames: tuple[SavedFrame, ...]
    """As everyone may know them."""
    secrets: Secrets
    keeper: Keeper


def saved(frames: Sequence[Frame]) -> Saved:
    public, secret, keeper = list[SavedFrame](), list[Slots](), OPEN
    for place, frame in enumerate(frames):
        shares = next((n for n in range(place) if frames[n].names is frame.names), None)
        keepers = {name: keeper_of_name(frame, name) for name in frame.names}
        screen = frame.names.get(SCREEN, OPEN) if frame.thrown else OPEN
        keeper = joined(keeper, screen, *keepers.values())
        names = frame.names if shares is None else {}
        own: Slots = {name: value for name, value in names.items() if keepers[name]}
        if shares is not None and any(keepers.values()):
            own[_PICK] = str(frame.pick[0]), *frame.pick[1:]
        secret.append(own)
        public.append(
            SavedFrame(
                frame.routine.name,
                frame.at,
                frame.actor.id,
                id_of(frame.target),
                None if frame.own is frame.actor or shares is None else frame.own.id,
                (0, "", "") if shares is None or own else frame.pick,
                {name: value for name, value in names.items() if name not in own},
                {} if screen else frame.thrown,
                shares,
                bool(own or screen),
            )
        )
    thrown = tuple(frame.thrown for frame in frames)
    return Saved(tuple(public), Secrets(tuple(secret), thrown=thrown), keeper)


def restore(machine: Machine, attempt: Attempt, secrets: Secrets) -> None:
    """Set a machine where an attempt stands, with as many of its secrets as are known."""
    world, holders = machine.world, machine.world.holders
    for place, stored in enumerate(attempt.frames):
        routine, actor = world.book.routines.get(stored.routine), holders.get(stored.actor)
        if routine is None or actor is None:
            raise Stuck("Someone in it has left the story.")
        target = None if stored.target is None else holders.get(stored.target)
        frame, is_known = machine.call(routine, actor, target), place < len(secrets.names)
        secret = secrets.names[place] if is_known else {}
        frame.at, frame.pick = stored.at, stored.pick
        frame.thrown = dict(secrets.thrown[place] if is_known else stored.thrown)
        frame.lacks_secrets = stored.has_secrets and not is_known
        shared = None if stored.shares is None else machine.frames[stored.shares]
        frame.names = shared.names if shared else stored.names | secret
        frame.own = actor if stored.own is None else holders.get(stored.own, actor)
        if isinstance(pick := secret.get(_PICK), tuple):
            frame.pick = int(pick[0]), pick[1], pick[2]
    for label, actor_id, target_id in attempt.further:
        if follower := holders.get(actor_id):
            target = None if target_id is None else holders.get(target_id)
            machine.further.append((world.book.moves[label], follower, target))
