"""A recorded playthrough: a line of JSON for each move, with what was stored and how it read."""

from collections.abc import Iterator
from typing import Any

import msgspec

from stakes.core.data import Data, tag_of
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.table.entry import Entry
from stakes.table.table import Table, entry_decoder
from stakes.testing.random_play import RandomPlay

_MOVES = 40


class Step(Data):
    story: list[str]
    seat: int
    move: dict[str, Any]
    stored: msgspec.Raw


def record(game: Game[Any]) -> bytes:
    play, steps = RandomPlay(game, 0), list[Step]()
    for _ in range(50 * _MOVES):
        attempt = play.choose()
        if len(steps) < _MOVES and isinstance(entry := play.attempt(attempt), Entry):
            steps.append(
                Step(
                    _story(play.table, entry),
                    attempt.seat,
                    attempt.body,
                    msgspec.Raw(msgspec.json.encode(entry)),
                )
            )
    return msgspec.json.Encoder().encode_lines(steps)


def differences(game: Game[Any], recording: bytes) -> Iterator[str]:
    stored, played = RandomPlay(game, 0).table, RandomPlay(game, 0).table
    for number, step in enumerate(msgspec.json.Decoder(Step).decode_lines(recording), 1):
        try:
            entry = entry_decoder(game).decode(step.stored)
        except msgspec.ValidationError as error:
            yield f"Line {number} no longer opens, so nor would a stored table: {error}."
            return
        stored.log.append(entry)
        if (story := _story(stored, entry)) != step.story:
            yield f"Line {number} read {step.story}, and what was stored now reads {story}."
        try:
            again = played.move(step.seat, step.move)
        except Refusal as refusal:
            yield f"Line {number}, {step.move}, is now refused: {refusal}"
            return
        if again:
            played.log.append(again)
        # The table's own words may change with Stakes, and that is no fault of the game's.
        if not again or _story(played, again, game) != _story(stored, entry, game):
            story = _story(played, again) if again else []
            yield f"Line {number} read {step.story}, and its move now gives {story}."


def _story(table: Table[Any], entry: Entry[Any], only: Game[Any] | None = None) -> list[str]:
    events = (each for each in entry.events if only is None or tag_of(each) in only.events)
    lines = filter(None, (event.tell(table.seats) for event in events))
    return [" / ".join(filter(None, (x.text, x.quote, *map(": ".join, x.facts)))) for x in lines]
