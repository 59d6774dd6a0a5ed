"""A playtest is a record of options that says how bots play a game, and what to count."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, ClassVar, Generic, NamedTuple

from msgspec import Meta

from stakes.core.data import MOST_SEATS, Data
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.core.seats import SeatId
from stakes.core.state import S
from stakes.simulation.evening import Evening, Tally
from stakes.simulation.reports import Exhibit, Report, figure_of
from stakes.simulation.strategies import Strategy, Trial, strategy_for

Players = Annotated[int, Meta(ge=1, le=MOST_SEATS - 1), about("Players", "Beside the GM.")]
Sessions = Annotated[int, Meta(ge=1, le=10_000_000), about("Sessions", "Evenings of play.")]
Scenes = Annotated[int, Meta(ge=1, le=1_000), about("Scenes", "In each session.")]
Figures = Mapping[str, float]
OPENED = "conflicts opened"
"""The tally's key for the conflicts opened, whatever the playtest observes."""


class Measure(NamedTuple):
    """One count of the tally, divided by another."""

    key: str
    per: str
    label: str
    share: bool = True
    group: str = ""
    """The heading of the table and the chart that it shares with other measures."""
    headline: bool = False
    """Whether a comparison leads with the measure."""
    observable: bool = False
    """Whether `observe` counts the measure, so that a real table has it too."""
    at: int | None = None
    """The scene, for a point on the line that its group draws."""

    @property
    def in_a_sentence(self) -> str:
        first = self.label[0] if self.label[1:2].isupper() else self.label[0].lower()
        return f"“{first}{self.label[1:]}”"

    def written(self, value: float) -> str:
        return figure_of(value, self.share)


GAIN = Measure("gain on trial", "scenes on trial", "Gain", share=False, group="On trial")
"""What the seats in a `Trial` gain in a scene."""


class Playtest(Data, Generic[S], kw_only=True):
    """How bots play a game. Each field is an option of `stakes playtest`, with an `about`."""

    title: ClassVar[str] = "Playtest"
    question: ClassVar[str] = "How does it play?"
    positional: ClassVar[tuple[str, ...]] = ("players", "sessions")
    """The fields that the lab page shows first."""
    generates_keys: ClassVar[bool] = False
    """Whether its counts' keys are generated, so that none can be misspelt."""
    usual_aim: ClassVar[str] = ""
    """An example for `stakes tune`, such as `wins>50%`."""
    searching_sessions: ClassVar[int | None] = None
    """What a search plays unless told, if its own `sessions` are too few to go by."""
    unit: ClassVar[str] = "conflicts"
    """The count that says how much has been played. If `observe` never adds to it, the report of
    a real table counts the conflicts that were opened."""

    players: Players = 4
    sessions: Sessions = 1_000
    scenes: Scenes = 20
    seed: Annotated[
        int, Meta(ge=0, le=1_000_000_000), about("Seed", "The same seed gives the same figures.")
    ] = 1

    @property
    def in_a_row(self) -> int:
        """How many sessions one table plays before it starts afresh."""
        return 1

    def check(self, rules: Any) -> None:
        """Refuse options that make no sense, before any work starts."""

    def strategies(self, rules: Any) -> tuple[type[Strategy], ...]:
        """What `stakes exploits` searches. `play` then heeds `evening.tried`, and adds to
        `evening.gains` and `evening.parts`."""
        return ()

    def worth_trying(self, rules: Any) -> bool:
        """Whether a search may suggest these rules. Some meet any aim by ending the game."""
        return True

    def loopholes(self, rules: Any) -> Iterable[str]:
        """Flaws that `stakes exploits` can tell of without playing, each in a sentence or two."""
        return ()

    def prepare(self, evening: Evening[S]) -> None:
        """Make the characters."""

    def play(self, evening: Evening[S], session: int) -> None:
        """Play one session's scenes."""
        raise NotImplementedError

    @staticmethod
    def observe(events: Events, state: S, tally: Tally) -> None:
        """Count what anyone could see of a move, given its events and the state after them."""

    @classmethod
    def observe_conflicts_too(cls, events: Events, state: S, tally: Tally) -> None:
        cls.observe(events, state, tally)
        tally[OPENED] += sum(event.opens_thread and event.audience is None for event in events)

    def measures(self, game: Game[S], rules: Any) -> Iterable[Measure]:
        raise NotImplementedError

    def findings(self, figures: Figures, rules: Any) -> Iterable[str]:
        """A few sentences. A measure with nothing to divide by is missing from `figures`."""
        return ()

    def details(self, tally: Mapping[str, int], rules: Any) -> Report:
        """More findings and exhibits, from all the counts, when only one set of rules is played."""
        return Report(())

    def moves(self, rules: Any) -> Mapping[str, Callable[[Event[Any]], bool]]:
        """By its name, what tells that a move was made, for a real table's report."""
        return {}

    def assumptions(self, rules: Any) -> Iterable[str]:
        return ()

    def exhibits(self, rules: Any) -> Iterable[Exhibit]:
        """Tables of the report that need no play."""
        return ()

    @classmethod
    def like(cls, state: S) -> "Playtest[S]":
        """Options that resemble a real table, from what everyone there can see."""
        return cls(players=max(1, len(state.seats) - 1))

    def needs_secrets(self, rules: Any) -> bool:
        """Whether bots would play these rules wrongly from a player's copy of them."""
        return False

    def tally(
        self,
        game: Game[S],
        rules: Any,
        sessions: range,
        most: int | None = None,
        unit: str = "",
        trial: Trial | None = None,
    ) -> dict[str, int]:
        """Play these sessions, whose numbers and the seed settle everything that happens.

        With `most`, nothing is observed after so many of `unit`, or of the playtest's own.
        """
        observe = self.observe if most is None else self.observe_conflicts_too
        evening = Evening(game, rules, self.players, f"{self.seed} {sessions.start}", observe)
        evening.room = None if most is None else (unit or self.unit, most)
        watched = [seat.id for seat in evening.players[: trial.seats if trial else 0]]
        if trial and (strategy := strategy_for(trial.word, self.strategies(rules))):
            evening.tried = dict.fromkeys(watched, strategy)
        try:
            self._play_sessions(evening, sessions, watched)
        except Refusal as refusal:
            detail = f"A move that {type(self).__name__} made for a bot was refused: {refusal}"
            raise Refusal(refusal.code, detail) from refusal
        played = {"sessions": len(sessions), "scenes": len(sessions) * self.scenes}
        return evening.tally | played

    def _play_sessions(self, evening: Evening[S], sessions: range, watched: list[SeatId]) -> None:
        self.prepare(evening)
        evening.tally.clear()
        start = evening.knowledge
        for session in sessions:
            if session % self.in_a_row:
                evening.next_session()
            else:
                evening.knowledge = start
            evening.gains.clear()
            evening.parts.clear()
            self.play(evening, session)
            for seat in watched:  # in hundredths, since a tally holds whole numbers
                evening.tally[GAIN.key] += round(100 * evening.gains[seat])
                evening.tally[GAIN.per] += 100 * evening.parts[seat]
