"""Seeded random play, legal and not, held against what every game must keep to."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, ClassVar

import msgspec

from stakes.catalogue import find_game
from stakes.core.data import replace
from stakes.core.display import Board, Card, Line
from stakes.core.forms.filling import usual
from stakes.core.forms.house_rules import under
from stakes.core.forms.prompts import Preview, Prompt
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.table.entry import Entry
from stakes.table.prompting import moves_of
from stakes.table.story import passages
from stakes.table.table import Table
from stakes.table.upgrading import entry_decoder
from stakes.testing import recording
from stakes.testing.random_play import Attempt, RandomPlay, everything_seen

_ENOUGH_TRIES = 20
_TWINS = 6


class Suite:
    """The tests of one game. The first to run plays the tables, and each reports on one check."""

    game: ClassVar[str | Game[Any]]
    """An installed game's name, or the game itself."""
    recording: ClassVar[str | PathLike[str]]
    """The file of a playthrough. The first run makes it. Delete it to record afresh."""
    secrets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Moves whose fields no other seat may learn, each with any fields that make it so."""
    rulebook: ClassVar[str | PathLike[str] | None] = None
    """The file that the game `rulebook` is to play."""
    tables: ClassVar[int] = 8
    moves: ClassVar[int] = 150

    def test_offered_prompts_can_be_carried_out(self) -> None:
        trial = self._trial()
        trial.report("prompts")
        assert trial.worked, "No move of this game was ever carried out."
        for move, refusals in trial.refusals.items():
            fair = move in trial.worked or len(refusals) < _ENOUGH_TRIES
            assert fair, f"“{move}” never worked: {refusals[-1]} Does it need an example?"

    def test_what_it_shows_is_well_formed_and_its_bot_plays_by_the_rules(self) -> None:
        self._trial().report("showing")

    def test_refusals_change_nothing(self) -> None:
        self._trial().report("immutable")

    def test_events_survive_a_round_trip(self) -> None:
        for play in self._trial().plays:
            for entry in play.log.entries:
                try:
                    replayed = entry_decoder(play.game)(msgspec.json.encode(entry))
                except msgspec.ValidationError as error:
                    raise AssertionError(f"{entry.events} cannot be read back: {error}") from error
                same = msgspec.to_builtins(replayed.events) == msgspec.to_builtins(entry.events)
                assert same, f"{entry.events} comes back as {replayed.events}."

    def test_replay_gives_the_same_state(self) -> None:
        for play in self._trial().plays:
            replayed = play.replayed()
            assert replayed.log.knowledge.truth == play.state, "Replaying gives another state."
            for seat in play.table.seats:
                same = everything_seen(replayed, seat) == everything_seen(play.table, seat)
                assert same, "After a replay, a seat is shown something else."

    def test_every_conflict_can_be_closed(self) -> None:
        self._trial().report("closing")

    def test_secrets_stay_secret(self) -> None:
        trial = self._trial()
        trial.report("secrets")
        for move in self.secrets:
            assert trial.compared[move], f"“{move}” was never made in two ways, so it is untested."

    def test_a_recorded_playthrough_still_reads_the_same(self) -> None:
        file, game = Path(self.recording), self._game()
        if not file.exists():
            file.write_bytes(recording.record(game))
            raise AssertionError(f"{file} is now recorded. Read it, keep it, and test again.")
        difference = next(recording.differences(game, file.read_bytes()), None)
        assert difference is None, f"In {file}: {difference}"

    @classmethod
    @cache
    def _game(cls) -> Game[Any]:
        game = find_game(cls.game) if isinstance(cls.game, str) else cls.game
        if cls.rulebook:
            game, text = copy(game), Path(cls.rulebook).read_text(encoding="utf-8")
            game.start = replace(game.start, rules=under(game.start.rules, text))
        return game

    @classmethod
    @cache
    def _trial(cls) -> "_Trial":
        trial = _Trial(cls.secrets)
        for seed in range(cls.tables):
            trial.play(RandomPlay(cls._game(), seed), cls.moves)
        return trial


class _Trial:
    """The tables that were played, and the first fault that each check found on the way."""

    def __init__(self, secrets: Mapping[str, Mapping[str, Any]]) -> None:
        self.plays: list[RandomPlay] = []
        self.worked: set[str] = set()
        self.refusals: dict[str, list[str]] = {}
        self.compared = Counter[str]()
        self._secrets = secrets
        self._faults: dict[str, Exception] = {}

    def report(self, check: str) -> None:
        if check in self._faults:
            raise self._faults[check]

    def play(self, play: RandomPlay, moves: int) -> None:
        for step, attempt in enumerate(play.steps(moves), 1):
            knowledge = play.log.knowledge
            before = repr(knowledge)
            self._check("prompts", _usual_answer_works, play, attempt)
            self._check("prompts", _asks_for_all_it_needs, play, attempt)
            self._check("showing", _previews_well, play, attempt)
            self._check("secrets", self._twins_look_the_same, play, attempt)
            result = play.attempt(attempt)
            if repr(knowledge) != before:
                fault = AssertionError(f"{attempt.body} changed a state in place.")
                self._faults.setdefault("immutable", fault)
            if _is_playable_game_prompt(play, attempt.prompt) and isinstance(result, Refusal):
                self.refusals.setdefault(attempt.body["move"], []).append(result.detail)
            elif _is_playable_game_prompt(play, attempt.prompt):
                self.worked.add(attempt.body["move"])
            self._check("showing", _shows_well, play, attempt, result)
            if step % 15 == 0:
                self._check("closing", play.fork().close_everything)
                for offered in self._secret_moves(play):
                    self._check("secrets", self._twins_look_the_same, play, offered)
        self._check("secrets", _shows_only_what_was_heard, play)
        self.plays.append(play)

    def _check(self, name: str, check: Callable[..., None], *arguments: object) -> None:
        try:
            if name not in self._faults:
                check(*arguments)
        except Exception as fault:  # a game can fail in any way, and its test will say how
            self._faults[name] = fault

    def _secret_moves(self, play: RandomPlay) -> Iterator[Attempt]:
        """Yield the secret moves on offer that chance has yet to try."""
        untried = {move for move in self._secrets if not self.compared[move]}
        for seat in play.state.present if untried else ():
            prompts = (prompt for prompt in play.table.prompts(seat) if prompt.move in untried)
            yield from (Attempt(seat.id, {}, prompt) for prompt in prompts)

    def _twins_look_the_same(self, play: RandomPlay, attempt: Attempt) -> None:
        """Make a secret move in two ways, which must look the same to the other seats."""
        seat, _, prompt = attempt
        if not prompt or prompt.move not in self._secrets or self.compared[prompt.move] >= _TWINS:
            return
        tries = ({**play.filled(seat, prompt), **self._secrets[prompt.move]} for _ in range(_TWINS))
        bodies = [
            *islice((body for body in tries if not play.table.preview(seat, body).refusal), 2)
        ]
        if len(bodies) < 2 or bodies[0] == bodies[1] or "for" in bodies[0]:
            return
        was_open = play.game.in_conflict(play.state)
        seen = []
        for body in bodies:
            twin = play.fork()
            made = isinstance(twin.attempt(Attempt(seat, body, prompt)), Entry)
            # The move that ends a conflict may rightly show all.
            if made and play.game.in_conflict(twin.state) >= was_open:
                seen.append(
                    [
                        everything_seen(twin.table, other)
                        for other in play.table.seats
                        if other != seat
                    ]
                )
        assert len(seen) < 2 or seen[0] == seen[1], f"Others can tell {bodies[0]} from {bodies[1]}."
        self.compared[prompt.move] += len(seen) == 2


def _is_playable_game_prompt(play: RandomPlay, prompt: Prompt | None) -> bool:
    return prompt is not None and not prompt.blocked and prompt.move in play.game.moves


def _usual_answer_works(play: RandomPlay, attempt: Attempt) -> None:
    prompt = attempt.prompt
    if prompt and _is_playable_game_prompt(play, prompt) and (prompt.default or not prompt.fields):
        refusal = play.table.preview(attempt.seat, usual(prompt)).refusal
        assert not refusal, f"“{prompt.label}” is offered, and then refused: {refusal}"


def _asks_for_all_it_needs(play: RandomPlay, attempt: Attempt) -> None:
    if (prompt := attempt.prompt) and _is_playable_game_prompt(play, prompt):
        sent = {*prompt.given, *(field.name for field in prompt.fields)}
        for field in msgspec.structs.fields(play.game.moves[prompt.move]):
            asked = field.encode_name in sent or not field.required
            assert asked, (
                f"“{prompt.label}” needs “{field.name}”, and neither asks for nor gives it."
            )


def _previews_well(play: RandomPlay, attempt: Attempt) -> None:
    if attempt.prompt and attempt.prompt.previewed:
        _require(play.table.preview(attempt.seat, attempt.body), Preview, "preview")


def _shows_well(play: RandomPlay, attempt: Attempt, result: object) -> None:
    game, seat = play.game, play.table.seats[attempt.seat]
    state = play.log.knowledge.of(seat.id)
    for event in result.events if isinstance(result, Entry) else ():
        _require(event.tell(play.table.seats), Line | None, f"{type(event).__name__}.tell")
    cards = [*game.cards(state, seat)]
    prompts = [*game.answers(state, seat), *game.prompts(state, seat)]
    _require(game.board(state), Board, "board")
    _require(cards, list[Card], "cards")
    _require(prompts, list[Prompt], "A prompt")
    opened = set[str]()
    for shortcut in (shortcut for card in cards for shortcut in card.shortcuts):
        kind = moves_of(game).get(shortcut.move)
        assert kind, f"The Shortcut “{shortcut.label}” is to “{shortcut.move}”, which is no move."
        for name in shortcut.values.keys() - kind.__struct_fields__:
            raise AssertionError(
                f"The Shortcut “{shortcut.label}” gives “{name}”, which is no field."
            )
        opened.add(shortcut.move)
    for prompt in prompts:
        reachable = prompt.place != "card" or prompt.move in opened
        assert reachable, f"“{prompt.label}” is placed on a card, and no card has a Shortcut to it."
    if not state.paused and (move := game.bot(state, seat, Random(0))):
        try:
            play.table.make(seat, move)
        except Refusal as refusal:
            raise AssertionError(f"The bot’s {move} is refused: {refusal}") from None


def _shows_only_what_was_heard(play: RandomPlay) -> None:
    seen = {seat: everything_seen(play.table, seat.id) for seat in play.state.present}
    for seat, shown in seen.items():
        alone = Table(play.game, [*passages.heard(play.log, seat)], lambda: 0.0, Random())
        same = everything_seen(alone, seat.id) == shown
        assert same, f"What {seat.name} is shown depends on events that they never heard."


def _require(shown: object, kind: Any, source: str) -> None:
    try:
        msgspec.convert(msgspec.to_builtins(shown), kind)
    except msgspec.ValidationError as error:
        raise AssertionError(f"{source} gives something that cannot be shown: {error}") from None
