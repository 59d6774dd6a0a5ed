"""A recorded playthrough: a line of JSON for each move, with what was stored and how it read."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from stakes.core.data import Data, tag_of
from stakes.core.events import Event
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.table.entry import Entry
from stakes.table.table import Table
from stakes.table.upgrading import entry_decoder
from stakes.testing.random_play import RandomPlay

_MOVES = 40


class RecordedMove(Data):
    story: list[str]
    seat: int
    move: dict[str, Any]
    stored: msgspec.Raw


def record(game: Game[Any]) -> bytes:
    play = RandomPlay(game, 0)
    steps: list[RecordedMove] = []
    for _ in range(50 * _MOVES):
        attempt = play.choose()
        if len(steps) < _MOVES and isinstance(entry := play.attempt(attempt), Entry):
            steps.append(
                RecordedMove(
                    _story(play.table, entry),
                    attempt.seat,
                    attempt.body,
                    msgspec.Raw(msgspec.json.encode(entry)),
                )
            )
    return msgspec.json.Encoder().encode_lines(steps)


def differences(game: Game[Any], recording: bytes) -> Iterator[str]:
    stored, played = RandomPlay(game, 0).table, RandomPlay(game, 0).table
    for number, step in enumerate(msgspec.json.Decoder(RecordedMove).decode_lines(recording), 1):
        try:
            entry = entry_decoder(game)(step.stored)
        except msgspec.ValidationError as error:
            yield f"Line {number} no longer opens, so nor would a stored table: {error}."
            return
        stored.log.append(entry)
        if (story := _story(stored, entry, step.story)) != step.story:
            yield f"Line {number} read {step.story}, and what was stored now reads {story}."
        try:  # what an undo takes with it is Stakes's business, and may change
            replayed = entry if entry.undoes else played.move(step.seat, step.move)
        except Refusal as refusal:
            yield f"Line {number}, {step.move}, is now refused: {refusal}"
            return
        if replayed:
            played.log.append(replayed)
        if not replayed or _game_lines(played, replayed) != _game_lines(stored, entry):
            story = _story(played, replayed) if replayed else []
            yield f"Line {number} read {step.story}, and its move now gives {story}."


def _story(table: Table[Any], entry: Entry[Any], recorded: Sequence[str] = ()) -> list[str]:
    """Return an entry's lines. The table's and its kits' are as `recorded`: they may change."""
    kits = {part for kit in table.game.kits for part in kit.parts}
    own = {kind for kind in table.game.events.values() if kind not in kits}
    return [
        words if type(event) in own or place >= len(recorded) else recorded[place]
        for place, (event, words) in enumerate(_event_lines(table, entry))
    ]


def _game_lines(table: Table[Any], entry: Entry[Any]) -> list[str]:
    return [
        words for event, words in _event_lines(table, entry) if tag_of(event) in table.game.events
    ]


def _event_lines(table: Table[Any], entry: Entry[Any]) -> Iterator[tuple[Event[Any], str]]:
    for event in entry.events:
        if line := event.tell(table.seats):
            parts = line.text, line.quote, *map(": ".join, line.facts)
            yield event, " / ".join(filter(None, parts))
