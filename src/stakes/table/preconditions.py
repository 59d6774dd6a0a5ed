"""Keeps a move from doing more than the screen that it was sent from had said."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from stakes.core.data import Data, Text, tag_of
from stakes.core.events import Events
from stakes.core.game import Game
from stakes.core.moves import Move
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat, hears
from stakes.core.state import State
from stakes.core.text.words import listed
from stakes.table.log import Log
from stakes.table.moves import undo
from stakes.table.moves.safety import PauseSet

_MOST_NAMED = 12


class Preconditions(Data):
    """What the sender had in front of them: the `if` of a move. What is left out is not checked."""

    position: Annotated[int, Meta(ge=0)] | None = None
    cautions: tuple[Text, ...] | None = None

    def require_current(
        self, log: Log[Any], seat: Seat, move: Move[Any], fields: Mapping[str, Any]
    ) -> None:
        if self.position is None or (fields and not move.needs_fresh_screen):
            return
        seen = log.seen_by(seat)
        for entry in (log.entries[seen[place]] for place in range(self.position, len(seen))):
            if entry.changes_game or entry.undoes or isinstance(entry.events[0], PauseSet):
                detail = "Play moved on just before you sent this. Look again."
                raise Refusal("overtaken", detail)

    def require_warned(self, cautions: tuple[str, ...]) -> None:
        shown = " ".join(self.cautions or ())
        if self.cautions is not None and not all(caution in shown for caution in cautions):
            raise Refusal("caution", " ".join(cautions))


def cautions(
    game: Game[Any], state: State, seat: Seat, move: Move[Any], events: Events
) -> tuple[str, ...]:
    """Return what this seat should be told before its move makes these events."""
    warnings = [game.cautions(state).get(tag_of(move), "")]
    secrets = [
        event.gives_away for event in events if event.gives_away and hears(seat, event.audience)
    ]
    if secrets and not move.meant_to_reveal:
        if len(secrets) > _MOST_NAMED:
            secrets[_MOST_NAMED:] = ["more"]
        warnings.append(f"This reveals {listed(secrets)} to everyone.")
    return tuple(filter(None, [*warnings, undo.caution_of(events, seat)]))
