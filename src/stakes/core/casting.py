"""What the table's own moves need of a game's characters."""

from collections.abc import Iterable, Sequence
from typing import Any

from stakes.core.events import Events
from stakes.core.forms.prompts import Field
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat, SeatId

_NOBODY = "This game has no characters."


class Casting:
    """The answers for a game with no characters. The cast kit overrides them."""

    def on_stage(self, state: Any, seat: Seat | None = None) -> list[str]:
        """Return the first few characters in the scene, or only those that this seat plays."""
        return []

    def voice(self, state: Any, seat: Seat, name: str) -> str:
        """The proper name of a character that this seat may speak as."""
        raise Refusal("no_characters", _NOBODY)

    def public_name(self, state: Any, name: str) -> str:
        """The proper name of a character that is not hidden, or nothing."""
        return ""

    def players(self, state: Any) -> dict[str, SeatId]:
        """Return the seat of each character that is neither hidden nor an NPC, by name."""
        return {}

    def portrait(self, state: Any, name: str) -> str:
        return ""

    def colour(self, state: Any, name: str) -> int:
        """Return which of the page's colours a character has, from 1, or 0 for no character."""
        return 0

    def everyone(self, state: Any) -> list[str]:
        """Return every character that is not hidden."""
        return []

    def named_while_hidden(self, state: Any, events: Events) -> Iterable[tuple[str, Any]]:
        """Yield each hidden name that a public event has, with the state less that character."""
        return ()

    def npc_fields(self, state: Any, name: str, label: str) -> tuple[Field, ...]:
        """A field for choosing some NPCs, if there are any."""
        return ()

    def npcs(self, state: Any, names: Sequence[str]) -> tuple[str, ...]:
        """Return the proper names of these NPCs."""
        if names:
            raise Refusal("no_characters", _NOBODY)
        return ()

    def set_stage(self, state: Any, names: Sequence[str]) -> Events:
        """Bring on those of these NPCs that there still are, and send the others off."""
        return ()
