"""Plays a table at random from its prompts, with a share of moves that ought to be refused."""

import json
from collections import deque
from collections.abc import Iterator, Mapping
from copy import copy
from random import Random
from typing import Any, Literal, NamedTuple

import msgspec

from stakes.core.forms import house_rules
from stakes.core.forms.filling import at_random, fill, usual
from stakes.core.forms.prompts import Prompt
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.core.seats import SeatId
from stakes.table.entry import Entry
from stakes.table.log import Snapshot
from stakes.table.story import passages
from stakes.table.table import Opening, Table
from stakes.table.upgrading import entry_decoder

_LONGEST_CONFLICT = 1_000
_BOT_SHARE = 0.1
_TABLE_MOVE_WEIGHTS = {
    "resume": 20,
    "undo": 0.4,
    "scene": 0.25,
    "away": 0.15,
    "dice": 0.2,
    "rules": 0.2,
}


class Attempt(NamedTuple):
    seat: SeatId
    body: dict[str, Any]
    prompt: Prompt | None
    """The prompt that the move answers, or None if it is a stale or spoilt one."""


class RandomPlay:
    def __init__(self, game: Game[Any], seed: int, rules: Mapping[str, Any] | None = None) -> None:
        """Open a table. Odd seeds play under house rules that are drawn at random."""
        self.game, self.random = game, Random(seed)
        self.table = Table(game, [], lambda: 0.0, Random(seed))
        self.log = self.table.log
        self._stale: deque[dict[str, Any]] = deque(maxlen=60)
        form = fill(house_rules.form(game.start.rules), self.random).items()
        drawn = {name: value for name, value in form if seed % 2 and self.random.random() < 0.6}
        dice: Literal["server", "typed"] = "typed" if seed // 2 % 2 else "server"
        opening = Opening(game.name, "Test", "GM", drawn | dict(rules or {}), dice)
        self.log.append(self.table.open(opening))
        for name in ("Red",) if seed % 3 == 2 else ("Red", "Blue"):
            self.log.append(self.table.join(name))

    @property
    def state(self) -> Any:
        return self.log.knowledge.truth

    def weight(self, prompt: Prompt) -> float:
        if prompt.waiting:
            return 12
        if prompt.move in self.game.moves:
            return 4 if prompt.place in ("play", "start") else 0.7
        return _TABLE_MOVE_WEIGHTS.get(prompt.move, 0.03)

    def filled(self, seat: SeatId, prompt: Prompt) -> dict[str, Any]:
        body = at_random(prompt, self.random)
        move = self.game.moves.get(prompt.move)
        state, sitter = self.log.knowledge.of(seat), self.table.seats[seat]
        example = move.example(state, sitter, self.random) if move else {}
        return body | example if example and self.random.random() < 0.5 else body

    def choose(self) -> Attempt:
        seat = self.random.choice(self.state.present).id
        prompts = self.table.prompts(self.table.seats[seat])
        if self.random.random() < _BOT_SHARE and (attempt := self._bot_attempt(seat, prompts)):
            return attempt
        (prompt,) = self.random.choices(prompts, list(map(self.weight, prompts)))
        body = self.filled(seat, prompt)
        self._stale.append(body)
        if self.random.random() < 0.25:
            return Attempt(seat, self._spoil(self.random.choice(self._stale)), None)
        return Attempt(seat, body, prompt)

    def attempt(self, attempt: Attempt) -> Entry[Any] | Refusal | None:
        try:
            entry = self.table.move(attempt.seat, attempt.body)
        except Refusal as refusal:
            return refusal
        if entry:
            self.log.append(entry)
        return entry

    def steps(self, how_many: int) -> Iterator[Attempt]:
        """Yield the moves to try, and seat latecomers meanwhile."""
        for _ in range(how_many):
            inviting = self.state.arrangements.players.open
            if self.random.random() < 0.01 and len(self.table.seats) < 5 and inviting:
                self.log.append(self.table.join(f"Late {len(self.table.seats)}"))
            yield self.choose()

    def close_everything(self) -> None:
        """Give usual answers, as the GM and the seats that are not away, until nothing is open."""
        for _ in range(_LONGEST_CONFLICT):
            if not self.state.paused and not self.game.in_conflict(self.state):
                return
            present = [seat.id for seat in self.state.present if seat.is_gm or not seat.away]
            offers = [
                (seat, prompt)
                for seat in present
                for prompt in self.table.prompts(self.table.seats[seat])
            ]
            wanted = [offer for offer in offers if offer[1].default or offer[1].move == "resume"]
            # After an undo, a conflict may be left that waits for nobody. The GM can cancel it.
            wanted = wanted or [offer for offer in offers if offer[1].move == "cancel"]
            assert wanted, "A conflict is open, and no prompt is marked as the default answer."
            seat, prompt = wanted[0]
            result = self.attempt(Attempt(seat, usual(prompt), prompt))
            assert isinstance(result, Entry), f"The default {usual(prompt)} does nothing: {result}"
        raise AssertionError(
            f"A conflict is still open after {_LONGEST_CONFLICT:,} default answers."
        )

    def fork(self) -> "RandomPlay":
        """Return a copy of the table so far, to play on without changing this one."""
        fork = copy(self)
        entries = [*self.log.entries]
        snapshot = Snapshot(len(entries), self.log.knowledge, self.log.index.copy())
        fork.table = Table(self.game, entries, lambda: 0.0, Random(0), snapshot)
        fork.log = fork.table.log
        return fork

    def replayed(self) -> Table[Any]:
        """Return the table as read back from what would be stored."""
        stored = map(msgspec.json.encode, self.log.entries)
        entries = list(map(entry_decoder(self.game), stored))
        return Table(self.game, entries, lambda: 0.0, Random())

    def _bot_attempt(self, seat: SeatId, prompts: list[Prompt]) -> Attempt | None:
        """Return the bot's move. It knows what chance would never hit on, such as a legal sheet."""
        move = self.game.bot(self.log.knowledge.of(seat), self.table.seats[seat], self.random)
        body = json.loads(msgspec.json.encode(move))
        fitting = (
            prompt
            for prompt in prompts
            if body and prompt.move == body["move"] and prompt.is_about(body)
        )
        return next((Attempt(seat, body, prompt) for prompt in fitting), None)

    def _spoil(self, earlier: dict[str, Any]) -> dict[str, Any]:
        """Return an earlier move, perhaps with a field dropped or pushed out of bounds."""
        body, name = dict(earlier), self.random.choice(list(earlier))
        if name != "move" and type(body[name]) is int:
            body[name] += self.random.choice([-9, -1, 1, 9])
        elif name != "move" and self.random.random() < 0.4:
            del body[name]
        return body


def everything_seen(table: Table[Any], seat: SeatId) -> str:
    """Return all that the API and the page can show this seat, as one string."""
    state, sitter = table.log.knowledge.of(seat), table.seats[seat]
    story = passages.passages(table.log, sitter, 0, len(table.log.entries))
    shown = table.view(seat), story, table.game.board(state), [*table.game.cards(state, sitter)]
    return msgspec.json.encode(shown).decode()
