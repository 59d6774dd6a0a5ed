"""A rulebook's playtest: how its game sessions go, and what is measured of them."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any, ClassVar

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab import findings, loopholes
from stakes.rulebook.lab.bots import Bots, Habits
from stakes.rulebook.lab.characters import party_of
from stakes.rulebook.lab.counting import (
    JUDGED,
    LIMITS,
    Counting,
    Tally,
    by_a_player,
    by_others,
    counted_as,
    table_limits,
    tracked,
)
from stakes.rulebook.lab.session import Session
from stakes.rulebook.playing import first_format
from stakes.rulebook.playing.events import LimitReached, Settled, Spent
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.book import Book, MoveRule
from stakes.rulebook.running.parts import Resource
from stakes.rulebook.running.world import ENDED, FUEL, OUT
from stakes.rulebook.sheet import key_of
from stakes.rules import (
    Evening,
    Event,
    Events,
    Game,
    Malformed,
    Measure,
    Name,
    Playtest,
    about,
    count,
    quoted,
)
from stakes.rules.lab import Report, Scenes, Sessions, Strategy, strategy_for

_SETTLED = Settled | first_format.Ended
_BY_OTHERS = "Times that the GM, a foe or the table makes it in a session"
_MOST_POINTS = 20
"""On the line of a resource over a game session."""


class RulebookPlaytest(Playtest[State], kw_only=True):
    """Simulated game sessions, in which each player makes a move in every scene."""

    generates_keys: ClassVar[bool] = True
    usual_aim: ClassVar[str] = "wins>50%"
    sessions: Sessions = 400
    searching_sessions: ClassVar[int | None] = 200
    scenes: Scenes = 8
    bots: Annotated[
        Name, about("Bots", "The players’ habits, as in habits:picks=any:spends=never.")
    ] = "habits"

    def check(self, rules: Rules) -> None:
        self.habits()

    def habits(self) -> Habits:
        if not isinstance(habits := strategy_for(self.bots, (Habits,)), Habits):
            raise Malformed(f"There is no {quoted(self.bots)} bot. Try habits:spends=never.")
        return habits

    def strategies(self, rules: Rules) -> tuple[type[Strategy], ...]:
        return (Habits,)

    def needs_secrets(self, rules: Rules) -> bool:
        book = rules.book
        parts = (part for kind in book.every_kind for part in kind.parts.values())
        seen_by = {part.seen_by for part in parts} | {one.seen_by for one in book.tables.values()}
        return "gm" in seen_by or any(move.against for move in book.moves.values())

    def loopholes(self, rules: Rules) -> Iterator[str]:
        return (found.words for found in loopholes.found_in(rules.book, rules.numbers))

    def play(self, evening: Evening[State], session: int) -> None:
        rules, tally, usual = evening.public.rules, evening.tally, self.habits()
        # Each session's luck is its own, so that variants part ways only within one.
        evening.dice.seed(luck := evening.scene_random.random())
        evening.bot_random.seed(luck + 1)
        bots, sheets = Bots(evening.bot_random, evening.dice, Habits()), party_of(rules.book)
        party = [sheets[(session + n) % len(sheets)] for n in range(self.players)]
        playing = Session(rules, party, bots, Counting(tally, rules.book), evening.bot_random)
        seats = dict(zip(playing.players, evening.players, strict=True))
        for player, seat in seats.items():
            tried = evening.tried.get(seat.id)
            bots.habits[player.id] = tried if isinstance(tried, Habits) else usual
        playing.trigger("session start")
        first_out, measured = 0, self._measured_scenes()
        for scene in range(1, self.scenes + 1):
            foe = evening.scene_random.choice(playing.foes)
            playing.trigger("scene start")
            for player, seat in seats.items():
                wins = tally["wins"]
                playing.act(player, foe)
                evening.gains[seat.id] += tally["wins"] - wins
                evening.parts[seat.id] += 1
            victim = evening.scene_random.choice(playing.in_action or playing.players)
            playing.act(foe, victim)
            for holder in (playing.world.gm, playing.world.table):
                playing.act(holder, victim)
            if scene in measured:  # before the next scene refreshes anything
                _count_resources(tally, playing, scene)
            if not first_out and any(OUT in player.now for player in seats):
                first_out = scene
            if scene == self.scenes:
                _count_the_end(tally, playing, first_out)
            playing.end_scene(foe)
        playing.trigger("session end")
        for reason in playing.stuck:
            tally[findings.STUCK + reason] += 1

    @staticmethod
    def observe(events: Events, state: State, tally: Tally) -> None:
        """Count what players' characters do at a real table, and what befalls them."""
        moves = state.book.moves
        for event in events:
            if isinstance(event, _SETTLED) and event.by_a_player and event.move in moves:
                for name in counted_as(moves[event.move], event.outcome, event.result):
                    tally[name] += 1
            if isinstance(event, Spent) or (
                isinstance(event, first_format.Ended) and event.by_a_player
            ):
                for label in event.spent if event.move in moves else ():
                    tally[by_a_player(moves[event.move], label)] += 1
            elif isinstance(event, LimitReached) and event.by_a_player:
                tally[event.trigger] += 1

    def moves(self, rules: Rules) -> dict[str, Callable[[Event[Any]], bool]]:
        return {label: partial(_settles, label) for label in rules.book.moves}

    def measures(self, game: Game[State], rules: Rules) -> Iterator[Measure]:
        book = rules.book
        yield Measure("wins", JUDGED, "Rolls that win", headline=True, observable=True)
        yield Measure("losses", JUDGED, "Rolls that lose", headline=True, observable=True)
        yield Measure("out", "players", "Players who end out of action", headline=True)
        yield Measure(
            "someone_out", "sessions", "Sessions in which someone goes out", headline=True
        )
        yield Measure("first_out", "someone_out", "The scene in which the first one does", False)
        yield Measure("ended", "sessions", "Sessions in which the game ends")
        for key, words in table_limits(book).items():
            yield Measure(key, "sessions", f"Sessions in which {words}", headline=True)
        for part in _resources(book):
            yield Measure(f"{part.key}_at_the_end", "players", f"{part.label} at the end", False)
            for limit in (limit for limit in LIMITS if limit in part.triggers):
                label = f"Times that {part.label} {LIMITS[limit]}"
                yield Measure(f"{part.key}_{limit}", "players", label, False)
        for kind, per in ((book.main, "players"), (book.table, "sessions"), (book.gm, "sessions")):
            for part in tracked(kind):
                group = f"{part.label}, over a game session"
                for scene in self._measured_scenes():
                    key = f"{part.key} of {per} after {scene}"
                    yield Measure(key, per, part.label, False, group, at=scene)
        for move in book.moves.values():
            yield from _measures_of(move)
        for name in (sheet.name for sheet in party_of(book) if party_of(book)[1:]):
            yield Measure(f"wins of {name}", f"{JUDGED} of {name}", name, group=findings.BY_WHOM)

    def findings(self, figures: Mapping[str, float], rules: Rules) -> Iterator[str]:
        return findings.headlines(figures, rules.book)

    def details(self, tally: Mapping[str, int], rules: Rules) -> Report:
        return findings.details(tally, rules)

    def assumptions(self, rules: Rules) -> Iterator[str]:
        made_up = len(party_of(rules.book)) - len(rules.book.characters)
        whom = f"{count(made_up, 'character')} made up within the rules" if made_up > 0 else ""
        whom = " and ".join(filter(None, ("the ready-mades" * bool(rules.book.characters), whom)))
        yield (
            f"A session starts afresh, with {count(self.players, 'player')} from {whom}. "
            "In a scene each makes one move, drawn by its “bot” formula, a "
            "fresh foe makes one that has an opponent, and the GM and the table each make one of "
            "their own. The GM gives the usual answers. The "
            f"players’ habits: {self.habits().description} A seat gains 1 for each roll that wins."
        )

    def _measured_scenes(self) -> range:
        return range(self.scenes, 0, -1 - (self.scenes - 1) // _MOST_POINTS)


def _settles(move: str, event: Event[Any]) -> bool:
    return isinstance(event, _SETTLED) and event.move == move


def _measures_of(move: MoveRule) -> Iterator[Measure]:
    if move.by not in ("characters", "players"):
        yield Measure(made := by_others(move, "made"), "sessions", move.label, False, _BY_OTHERS)
        for outcome in move.outcomes:
            yield Measure(by_others(move, outcome), made, outcome, group=move.label)
        return
    made = f"{move.key}_made"
    yield Measure(made, "players", move.label, False, findings.HOW_OFTEN)
    spends = {label: f"{label} is taken" for label, _, _ in move.spends}
    for name, words in ({outcome: outcome for outcome in move.outcomes} | spends).items():
        yield Measure(f"{move.key}_{key_of(name)}", made, words, group=move.label, observable=True)


def _resources(book: Book) -> list[Resource]:
    return [part for part in book.main.parts.values() if isinstance(part, Resource)]


def _count_resources(tally: Tally, session: Session, scene: int) -> None:
    world = session.world
    world.fuel = FUEL * len(session.players)
    shared = (([holder], "sessions") for holder in (world.table, world.gm))
    for holders, per in ((session.players, "players"), *shared):
        for part in tracked(holders[0].kind):
            tally[f"{part.key} of {per} after {scene}"] += sum(map(part.read, holders))


def _count_the_end(tally: Tally, session: Session, first_out: int) -> None:
    tally["someone_out"] += bool(first_out)
    tally["ended"] += ENDED in session.world.table.now
    tally["first_out"] += first_out
    for player in session.players:
        tally["players"] += 1
        tally["out"] += OUT in player.now
        for part in _resources(session.book):
            tally[f"{part.key}_at_the_end"] += part.read(player)
