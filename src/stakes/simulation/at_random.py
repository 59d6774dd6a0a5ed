"""The playtest that a game gets for nothing: bots that fill in its prompts at random."""

from collections.abc import Iterable
from typing import Any

from stakes.core.data import tag_of
from stakes.core.events import Events
from stakes.core.forms.filling import at_random
from stakes.core.forms.prompts import Prompt
from stakes.core.forms.validation import read
from stakes.core.game import Game
from stakes.core.refusal import Refusal
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.core.text.words import count
from stakes.simulation.evening import Evening, Tally
from stakes.simulation.playtests import Figures, Measure, Playtest, Scenes, Sessions
from stakes.simulation.reports import percent

_MOST_MOVES = 200
_TRIES = 10
_MOST_IDLE_SHARE = 0.5
_EVENTS_HEADING = "How often each event happens in a conflict"


class AtRandom(Playtest[State]):
    """Simulated play by bots that choose at random among the moves on offer."""

    sessions: Sessions = 200
    scenes: Scenes = 10

    def prepare(self, evening: Evening[State]) -> None:
        for seat in evening.seats:
            if not _make_random_move(evening, [seat], "start"):
                _ask_the_bot(evening, seat)

    def play(self, evening: Evening[State], session: int) -> None:
        for _ in range(self.scenes):
            evening.dice.seed(evening.scene_random.random())
            evening.bot_random.seed(evening.scene_random.random())
            begun = _make_random_move(evening, evening.seats, "play")
            moves = int(begun or any(_ask_the_bot(evening, seat) for seat in evening.seats))
            while moves < _MOST_MOVES and _answer_a_question(evening):
                moves += 1
            evening.tally["moves"] += moves
            evening.tally["idle"] += not moves
            evening.tally["stuck"] += evening.game.in_conflict(evening.public)
            evening.next_scene()

    @staticmethod
    def observe(events: Events, state: State, tally: Tally) -> None:
        for event in events:
            if event.audience is None:
                tally[tag_of(event)] += 1
                tally["conflicts"] += event.opens_thread
                if (line := event.tell(state.seats)) and line.is_result:
                    tally["results"] += 1
                    tally["wins"] += line.tone == "win"

    def measures(self, game: Game[State], rules: Any) -> Iterable[Measure]:
        yield Measure("wins", "results", "Results that are wins", headline=True, observable=True)
        yield Measure("moves", "scenes", "Moves in a scene", share=False, headline=True)
        yield Measure("idle", "scenes", "Scenes in which nobody can move")
        yield Measure("stuck", "scenes", "Scenes that end with a conflict open")
        for tag, event in game.events.items():
            if event.audience is None and not event.survives_undo:
                label = tag.partition("/")[0].replace("_", " ").capitalize()
                yield Measure(tag, "conflicts", label, False, _EVENTS_HEADING, observable=True)

    def findings(self, figures: Figures, rules: Any) -> Iterable[str]:
        if figures["idle"] > _MOST_IDLE_SHARE:
            yield (
                f"Nobody could move in {percent(figures['idle'], 1)} of scenes, so these figures "
                "say little. Bots fill in forms at random: give the game a bot, ready-made "
                "characters, or an example for each move whose form they cannot get right."
            )
            return
        if "wins" in figures:
            yield f"{percent(figures['wins'], 1)} of results are wins."
        yield f"A scene takes {figures['moves']:.1f} moves on average."
        if figures["stuck"]:
            yield f"{percent(figures['stuck'], 1)} of scenes end with a conflict still open."

    def assumptions(self, rules: Any) -> Iterable[str]:
        yield (
            f"A GM and {count(self.players, 'player')} play. In each scene one of them makes a "
            "main move, and all answer what waits on them. Every choice is made at random, "
            "unless the game has a bot of its own to answer."
        )


def _answer_a_question(evening: Evening[State]) -> bool:
    for waited_for in evening.game.waiting(evening.public):
        seat = evening.public.seats[waited_for]
        asked = evening.game.answers(evening.known_to(seat), seat)
        if _ask_the_bot(evening, seat) or _try_prompts(evening, seat, asked):
            return True
    return False


def _ask_the_bot(evening: Evening[State], seat: Seat) -> bool:
    if move := evening.game.bot(evening.known_to(seat), seat, evening.bot_random):
        evening.move(seat, move)
    return move is not None


def _make_random_move(evening: Evening[State], seats: list[Seat], place: str) -> int:
    for seat in evening.bot_random.sample(seats, len(seats)):
        prompts = evening.game.prompts(evening.known_to(seat), seat)
        if _try_prompts(evening, seat, (prompt for prompt in prompts if prompt.place == place)):
            return 1
    return 0


def _try_prompts(evening: Evening[State], seat: Seat, prompts: Iterable[Prompt]) -> bool:
    usable = [prompt for prompt in prompts if not prompt.blocked]
    for _ in range(_TRIES if usable else 0):
        fields = at_random(evening.bot_random.choice(usable), evening.bot_random)
        move = evening.game.moves[fields.pop("move")]
        fields |= move.example(evening.known_to(seat), seat, evening.bot_random)
        try:
            evening.move(seat, read(move, fields))
        except Refusal:
            continue
        return True
    return False
