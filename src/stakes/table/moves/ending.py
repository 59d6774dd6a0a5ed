"""The end of the story, and each seat's epilogue."""

from collections.abc import Iterator
from typing import Annotated

from stakes.core.data import Name, Text
from stakes.core.display import Line
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt, choice
from stakes.core.moves import Move
from stakes.core.refusal import Malformed, Refusal
from stakes.core.seats import EVERYONE, Seat, Seats
from stakes.core.state import State, arranged
from stakes.core.text.names import find
from stakes.table.context import FINISHED, MoveContext
from stakes.table.posts import Epilogue

_NOBODY = "Nobody"


class Finished(Event[State], tag="story_finished/1"):
    audience, is_landmark = EVERYONE, True
    text: str

    def apply(self, state: State) -> State:
        return arranged(state, is_finished=True, epilogues=())

    def tell(self, seats: Seats) -> Line:
        return Line("The end", self.text, "heading")


class Finish(Move[MoveContext], tag="finish"):
    """The GM ends the story, and each seat is asked for an epilogue. A new scene reopens it."""

    gm_only = needs_fresh_screen = True
    text: Annotated[Text, about("Your last words", "Then everyone is asked for an epilogue.")] = ""
    winner: Name | None = None
    """The character who wins, in a game that has a prize."""

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if not table.state.arrangements.is_finished:
            prize = table.game.prize
            who = [choice("winner", f"Who takes {prize}?", _claimants(table))] if prize else []
            yield cls.ask(
                "End the story", "menu", *who, "text", section="table", blocked=table.open_conflict
            )

    def events(self, table: MoveContext, seat: Seat) -> Events:
        if table.state.arrangements.is_finished:
            raise Refusal("finished", FINISHED)
        if table.open_conflict:
            raise Refusal("conflict_open", table.open_conflict)
        if self.winner and not table.game.prize:
            raise Malformed("This game has no winner. Leave that out.")
        winner = self.winner and find(self.winner, _claimants(table), "in the story")
        won = f"{winner} takes {table.game.prize}." if winner else ""
        return [Finished(f"{won}\n\n{self.text}".strip())]


class TellEpilogue(Move[MoveContext], tag="epilogue"):
    """Once the story has ended, say what becomes of one's own part in it."""

    while_paused = True
    text: Annotated[Text, about("Your epilogue")]

    @classmethod
    def offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if _is_asked(table.state, seat):
            yield cls.ask("Tell it", "now", about="The story has ended. What happens afterwards?")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        if not _is_asked(table.state, seat):
            raise Refusal("not_asked", "Each seat tells one epilogue, once the story has ended.")
        return [Epilogue(seat.id, self.text)]


def _is_asked(state: State, seat: Seat) -> bool:
    return state.arrangements.is_finished and seat.id not in state.arrangements.epilogues


def _claimants(table: MoveContext) -> list[str]:
    casting = table.game.casting
    return [
        *dict.fromkeys((*casting.players(table.state), *casting.on_stage(table.state), _NOBODY))
    ]
