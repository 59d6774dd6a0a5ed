"""What a game is.

A move's way: `Move.decide` gives events or raises a `Refusal`; the events are stored; then
`Event.apply` folds them into the state. Deciding judges and never changes anything. Applying
never judges, so a rule that is mended later rewrites no old game.

A seat's state is the fold of only the events that it heard. Its moves are decided on that state,
and its view and prompts are made from it, so none of them can give a secret away. Only what
happens by itself (`react`, `due`) sees the whole truth.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from random import Random
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar

from msgspec.structs import asdict

from stakes.core import forms
from stakes.core.arrangements import Arrangements
from stakes.core.data import Data, Phrase, replace
from stakes.core.display import Board, Card, Line
from stakes.core.house_rules import HouseRules, about
from stakes.core.names import find
from stakes.core.prompts import Place, Preview, Prompt
from stakes.core.refusal import Forbidden, Refusal
from stakes.core.seats import Audience, DiceSource, Seat, SeatId, Seats
from stakes.core.sheets import SheetFormat
from stakes.core.studies import Study

if TYPE_CHECKING:
    from stakes.core.bots.lessons import Cue
    from stakes.core.bots.playtests import Playtest


class State(Data, kw_only=True):
    """What every game's state starts with. It holds nothing settled, so it stays small."""

    rules: HouseRules = HouseRules()
    seats: dict[SeatId, Seat] = {}
    dice: DiceSource = "server"
    """What a newcomer's seat starts with."""
    session: int = 1
    scene: int = 1
    paused: bool = False
    conflicts: int = 0
    """How many have been opened, for a game that numbers them with `Opens`."""
    arrangements: Arrangements = Arrangements()
    """The table's own business, which a game can leave alone."""

    @property
    def gm(self) -> Seat:
        return next(seat for seat in self.seats.values() if seat.is_gm)

    @property
    def present(self) -> list[Seat]:
        """The seats that have not been removed."""
        return [seat for seat in self.seats.values() if not seat.removed]

    def seat_named(self, name: str, removed_too: bool = False) -> Seat:
        seats = {s.name: s for s in (self.seats.values() if removed_too else self.present)}
        return seats[find(name, seats, "a seat at this table")]


S = TypeVar("S", bound=State)
T = TypeVar("T")


class Event(Data, Generic[S], tag_field="event"):
    """A fact. Its tag, such as `offer_made/1`, is the name and version that it is stored under."""

    lasting: ClassVar[bool] = False
    """Undo passes over it."""
    from_table: ClassVar[bool] = False
    """A game may `react` to it."""
    opens_thread: ClassVar[bool] = False
    reopens_thread: ClassVar[bool] = False
    """Taking it back also takes back all of its thread but the opening."""

    @property
    def audience(self) -> Audience:
        """Who hears of it. There is no default."""
        raise NotImplementedError

    @property
    def thread(self) -> str:
        """Events of one thread share a card in the story."""
        return ""

    def apply(self, state: S) -> S:
        return state

    def undone(self, state: S) -> S:
        """What stays of it once it is taken back, such as a number that is never used again."""
        return state

    def still_holds(self, state: S) -> bool:
        """Whether it can stand in this state, left by undoing an earlier move. If not, it goes too.

        It is asked of secret moves, which the GM's undo reaches past without seeing them.
        """
        return False

    @property
    def reveals(self) -> str:
        """The secret that it gives away, if any. The page warns of it before the move is made."""
        return ""

    def tell(self, seats: Seats) -> Line | None:
        return None


Events = Sequence[Event[Any]]


class Move(Data, Generic[S], tag_field="move"):
    """What a seat asks to do. Its tag is its name in the API."""

    gm_only: ClassVar[bool] = False
    while_paused: ClassVar[bool] = False
    needs_fresh_screen: ClassVar[bool] = False
    """Its fields do not say all that it was meant for, so a page that is behind cannot make it.
    That holds anyway for a move that is sent with no fields."""
    meant_to_reveal: ClassVar[bool] = False
    """Giving a secret away is its whole purpose, so that needs no warning."""

    def decide(self, state: S, seat: Seat) -> Events:
        raise NotImplementedError

    @classmethod
    def ask(cls, label: str, place: Place = "play", **more: Any) -> Prompt:
        """A prompt with a field for each of the move's that is annotated with `about`."""
        return Prompt(tag_of(cls), label, place, forms.asked(cls), **more)

    def foresee(self, state: S, seat: Seat) -> Preview:
        """What would come of it. It need not be legal."""
        return Preview()


class Offered(Move[S], kw_only=True):
    """A move that makes its own prompt, and is refused unless it keeps to that.

    So when it can be made, and within what bounds, is written once.
    """

    thread: Phrase | None = None
    """The page sends this, so that an answer meant for one conflict never lands on the next."""

    @classmethod
    def offer(cls, state: S, seat: Seat) -> Prompt | None:
        """None, or a `Refusal` that says why, if this seat cannot make it now."""
        raise NotImplementedError

    def events(self, state: S, seat: Seat) -> Events:
        raise NotImplementedError

    def decide(self, state: S, seat: Seat) -> Events:
        prompt = self.offer(state, seat)
        if prompt is None or self.thread not in (None, prompt.thread):
            raise Refusal("not_now", "You cannot do that just now.")
        prompt.require_kept_to(asdict(self))
        if not isinstance(events := self.events(state, seat), list | tuple):
            raise TypeError(f"{type(self).__name__}.events must return a list of events.")
        return events


class Throw(Data, Generic[S]):
    """A request for dice. The server's, real ones and a simulator's all answer it alike."""

    id: str
    seat: SeatId
    count: int
    sides: int
    about: str
    thread: str
    landed: Callable[[tuple[int, ...]], Event[S]]
    """Makes the event, from the faces, highest first."""


class Standing(Data, Generic[S], kw_only=True):
    """What a seat has said in advance. A game can add fields, annotated with `about`."""

    usual: Annotated[
        bool, about("Otherwise give the usual answer at once", "So nobody ever waits for you.")
    ] = False

    def answer(self, state: S, seat: Seat) -> Move[S] | None:
        return None


class Game(Generic[S]):
    """A game's rules, as the table and the lab see them."""

    name: ClassVar[str]
    title: ClassVar[str]
    blurb: ClassVar[str]
    """Two sentences for the home page."""
    gm_title: ClassVar[str] = "GM"
    uses_dice: ClassVar[bool] = False
    modules: ClassVar[Sequence[ModuleType]] = ()
    """Where its moves, events and studies are defined, if not beside the game itself."""
    sheets: ClassVar[SheetFormat[Any] | None] = None
    standing: ClassVar[type[Standing[Any]]] = Standing
    playtest: ClassVar["type[Playtest[Any]] | None"] = None
    """Without one, the lab's bots play its prompts at random."""
    lesson: ClassVar[Sequence["Cue[Any]"]] = ()
    """What a bot GM says and does to teach a newcomer."""

    start: S
    """The state before anything has happened, with the default house rules."""

    def admit(self, state: S, seat: Seat, move: Move[Any]) -> None:
        """Refuse a move that this seat cannot make now, whatever its fields."""
        if move.gm_only and not seat.is_gm:
            raise Forbidden(f"Only the {self.gm_title} can do that.")
        if state.paused and not move.while_paused:
            raise Refusal("paused", "The game is paused. Talk it over, and resume when ready.")

    def decide(self, state: S, seat: Seat, move: Move[Any]) -> Events:
        self.admit(state, seat, move)
        return move.decide(state, seat)

    def react(self, state: S, event: Event[Any]) -> Events:
        """What follows in this game from one of the table's events, such as a seat joining."""
        return ()

    def due(self, state: S) -> Events:
        """What now happens by itself. It is asked again until there is nothing."""
        return ()

    def throws(self, state: S) -> Iterable[Throw[S]]:
        """The dice that the game is waiting for."""
        return ()

    def waiting(self, state: S) -> Iterable[SeatId]:
        """The seats whose answers are awaited."""
        return (seat.id for seat in state.seats.values() if any(self.answers(state, seat)))

    def turn(self, state: S) -> SeatId | None:
        """The seat that is to act next, in a game with turns."""
        return None

    def in_conflict(self, state: S) -> bool:
        return any(self.waiting(state)) or any(self.throws(state))

    def answers(self, state: S, seat: Seat) -> Iterable[Prompt]:
        """The prompts that others wait on. The GM gets those of away seats too."""
        return (each for each in self._offers(state, seat) if each.place == "now")

    def prompts(self, state: S, seat: Seat) -> Iterable[Prompt]:
        """All other moves that this seat has."""
        return (each for each in self._offers(state, seat) if each.place != "now")

    def bot(self, state: S, seat: Seat, random: Random) -> Move[Any] | None:
        """What a bot in this seat does now. If nothing, it answers what waits on it at random."""
        return None

    def cautions(self, state: S) -> dict[str, str]:
        """For any move, the table's too, something grave that it would bring about now."""
        return {}

    def view(self, state: S) -> dict[str, Any]:
        """The `state` of the JSON API."""
        own = (name for name in state.__struct_fields__ if name not in State.__struct_fields__)
        return {name: getattr(state, name) for name in own}

    def board(self, state: S) -> Board:
        return Board()

    def cards(self, state: S, seat: Seat) -> Iterable[Card]:
        return ()

    @property
    def has_cards(self) -> bool:
        return type(self).cards is not Game.cards

    @cached_property
    def moves(self) -> dict[str, type[Move[Any]]]:
        return tagged(Move, self._modules)

    @cached_property
    def studies(self) -> dict[str, type[Study[Any]]]:
        return tagged(Study, self._modules)

    @cached_property
    def events(self) -> dict[str, type[Event[Any]]]:
        events = tagged(Event, self._modules)
        for event in events.values():
            if event.audience is Event.audience or callable(event.audience):
                name = event.__name__
                raise TypeError(f"{name} does not name its audience, as a value or a property")
        return events

    def _offers(self, state: S, seat: Seat) -> Iterable[Prompt]:
        for move in self._offering:
            try:
                prompt = move.offer(state, seat) if seat.is_gm or not move.gm_only else None
            except Refusal:
                continue
            if prompt:
                given = prompt.given | {"thread": prompt.thread}
                yield replace(prompt, given=given) if prompt.thread else prompt

    @cached_property
    def _offering(self) -> list[type[Offered[Any]]]:
        return [move for move in self.moves.values() if issubclass(move, Offered)]

    @property
    def _modules(self) -> Sequence[ModuleType]:
        return self.modules or [sys.modules[type(self).__module__]]


def tagged(base: type[T], modules: Iterable[ModuleType]) -> dict[str, type[T]]:
    """The subclasses of `base` that these modules define with a tag of their own, by tag."""
    found: dict[str, type[T]] = {}
    for module in modules:
        for each in vars(module).values():
            if isinstance(each, type) and issubclass(each, base):
                tag = tag_of(each)
                # msgspec tags a class with its own name unless told otherwise: those are bases.
                if each.__module__ != module.__name__ or (
                    tag == each.__name__ and each.__subclasses__()
                ):
                    continue
                if tag == each.__name__ or found.setdefault(tag, each) is not each:
                    raise TypeError(f"{each.__name__} needs a tag of its own")
    return found


def tag_of(kind: Any) -> str:
    return str(kind.__struct_config__.tag)
