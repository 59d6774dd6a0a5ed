"""Whether a roll would give away what only the GM knows, and so is made behind the screen."""

from collections.abc import Iterable

from stakes.rulebook.running.rolls import THEIR
from stakes.rulebook.running.world import Frame, Holder


def reads_a_secret(frame: Frame, paths: Iterable[str]) -> bool:
    """One name can be open on a player's sheet and secret on a foe's, so this goes by whose."""
    routine = frame.routine.move.routine if frame.routine.move else frame.routine
    read, new = set[str](), set(paths)
    while new:
        read |= new
        new = {source for path in new for source in routine.made_from.get(path, ())} - read
    return any(_is_secret(frame, path) for path in read)


def _is_secret(frame: Frame, path: str) -> bool:
    whose, _, key = path.rpartition(".")
    if frame.stands_for_a_secret(whose or key, among=("gm",)):
        return True
    holders: Iterable[Holder] = frame.world.holders.values()
    if whose == "opponent" or key.startswith(THEIR):
        holders = filter(None, [frame.target])
    elif whose in ("", "me"):
        holders = [frame.actor]
    key = key.removeprefix(THEIR)
    parts = (holder.keeper_of(key).parts.get(key) for holder in holders)
    return any(part and part.seen_by == "gm" for part in parts)
