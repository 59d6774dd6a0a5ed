"""A table of bots. Moves take the same way as at a real one, but nothing is kept of them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from random import Random
from typing import Any, Generic

from stakes.core.consequences import follow
from stakes.core.data import replace
from stakes.core.events import Event, Events
from stakes.core.forms.house_rules import HouseRules
from stakes.core.game import Game
from stakes.core.knowledge import Knowledge
from stakes.core.moves import Move
from stakes.core.seats import Seat, SeatId
from stakes.core.state import S
from stakes.core.table_events import Joined, next_scene, next_session
from stakes.simulation.strategies import Strategy

Tally = defaultdict[str, int]
"""Counts by name. They are whole, so that sums are the same in whatever order they are made."""
Observer = Callable[[Events, S, Tally], None]


class Evening(Generic[S]):
    """A GM and some players, their random generators, and the `tally` of what was counted."""

    def __init__(
        self, game: Game[S], rules: HouseRules, players: int, seed: str, observe: Observer[S]
    ) -> None:
        self.game = game
        self.tally: Tally = defaultdict(int)
        self.scene_random = Random(f"{seed} story")
        """The generator for what must be alike in every variant. Draw the same amount from it."""
        self.extra_random = Random(f"{seed} asides")
        """The generator for what only some games have, so that all can share the same scenes."""
        self.bot_random = Random(f"{seed} whims")
        """The generator for the bots' own chance choices."""
        self.dice = Random(f"{seed} dice")
        self.gm = Seat(1, "GM", "gm")
        self.players = [Seat(number + 1, f"Player {number}") for number in range(1, players + 1)]
        self.seats = [self.gm, *self.players]
        self.tried: dict[SeatId, Strategy] = {}
        """The seats that a search has given a strategy, in place of their usual play."""
        self.gains: defaultdict[SeatId, float] = defaultdict(int)
        self.parts: defaultdict[SeatId, int] = defaultdict(int)
        """What each seat has gained this session, and in how many scenes. A search compares it."""
        self.room: tuple[str, int] | None = None
        """The limit on what is counted, if any: a unit, and how many of it."""
        self._observe = observe
        start = replace(game.start, rules=rules)
        self.knowledge = Knowledge(start, start)
        self._apply_table_events([Joined(seat) for seat in self.seats])

    @property
    def public(self) -> S:
        return self.knowledge.public

    def known_to(self, seat: Seat) -> S:
        """All that this seat's bot may look at."""
        return self.knowledge.of(seat.id)

    def move(self, seat: Seat, move: Move[S]) -> list[Event[Any]]:
        game, known = self.game, self.knowledge
        decided = game.decide(known.of(seat.id) if known.private else known.public, seat, move)
        happened, known = follow(game, known, decided, self.dice)
        self.knowledge = known
        if self.room is None:
            self._observe(happened, known.public, self.tally)
        else:
            seen = Tally(int)
            self._observe(happened, known.public, seen)
            self.count(seen)
        return happened

    def count(self, seen: Mapping[str, int]) -> None:
        """Add what anyone could see of one step of play, unless enough has been counted."""
        tally = self.tally
        if self.room:
            unit, most = self.room
            tally["past_enough"] += tally[unit] + seen.get(unit, 0) > most
            if tally["past_enough"]:
                return
        for key, count in seen.items():
            tally[key] += count

    def next_scene(self) -> None:
        _, known = follow(self.game, self.knowledge, next_scene(self.knowledge.public), self.dice)
        self.knowledge = known.regrouped() if known.private else known

    def next_session(self) -> None:
        self._apply_table_events(next_session(self.knowledge.public))

    def _apply_table_events(self, events: Events) -> None:
        """Apply the table's own events, which are not observed as moves are."""
        _, self.knowledge = follow(self.game, self.knowledge, events, self.dice)
