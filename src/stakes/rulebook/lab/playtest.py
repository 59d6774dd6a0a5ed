"""Game sessions under a rulebook, played by bots on the machine that a table runs."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import Annotated, ClassVar

from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.bots import Bots, Habits
from stakes.rulebook.lab.trying import first_sheet
from stakes.rulebook.playing import first_format
from stakes.rulebook.playing.driving import MOST_IN_A_ROW
from stakes.rulebook.playing.events import LimitReached, Settled
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.asking import first_form
from stakes.rulebook.running.book import Book, MoveRule, Outcome, Routine
from stakes.rulebook.running.machine import (
    Listener,
    Machine,
    makers_of,
    refresh,
    why_not,
)
from stakes.rulebook.running.parts import Resource
from stakes.rulebook.running.steps import can_follow
from stakes.rulebook.running.world import ENDED, FUEL, OUT, Frame, Holder, World
from stakes.rulebook.sheet import key_of
from stakes.rules import (
    Evening,
    Events,
    Game,
    Malformed,
    Measure,
    Name,
    Playtest,
    Refusal,
    about,
    count,
    quoted,
    replace,
)
from stakes.rules.lab import Scenes, Sessions, Strategy, percent, strategy_for

Tally = dict[str, int]
_FIRST_FOE = 100


def count_move(tally: Tally, move: str, outcome: str, result: str, spent: tuple[str, ...]) -> None:
    """Count a player's move, whether a bot made it or a person."""
    for name in _counted_as(move, outcome, result, spent):
        tally[name] += 1


@lru_cache(maxsize=4096)
def _counted_as(move: str, outcome: str, result: str, spent: tuple[str, ...]) -> list[str]:
    names = ["conflicts", *(f"{key_of(move)}_{key_of(label)}" for label in ("made", *spent))]
    names += ["rolls", f"{key_of(move)}_{key_of(outcome)}"] if outcome else []
    return names + {"win": ["wins"], "loss": ["losses"]}.get(result, [])


class _Counting(Listener):
    def __init__(self, tally: Tally, book: Book) -> None:
        self.tally = tally
        self._spends = {
            move: [(key, ask.label) for key, ask in move.routine.asks.items() if ask.cost]
            for move in book.moves.values()
        }

    def settled(self, move: MoveRule, frame: Frame, outcome: Outcome | None) -> None:
        if frame.actor.id > 0 and not frame.actor.is_npc:
            spent = tuple([label for key, label in self._spends[move] if frame.names.get(key)])
            label = (
                outcome.label
                if outcome
                else str(frame.names.get("result", ""))
                if move.roll
                else ""
            )
            count_move(self.tally, move.label, label, outcome.result if outcome else "mixed", spent)

    def set_off(self, routine: Routine, frame: Frame) -> None:
        if frame.actor.id > 0 and not frame.actor.is_npc:
            self.tally[routine.tally_key] += 1


class _Session:
    """One game session, from fresh sheets."""

    def __init__(
        self, rules: Rules, players: int, bots: Bots, listener: Listener, random: Random
    ) -> None:
        self.book, self.bots, self.random = rules.book, bots, random
        self.world = world = World(rules.book, rules.numbers)
        self.machine = Machine(world, bots, listener)
        ready = self.book.characters or [first_sheet(self.book)]
        self.players = [
            world.add(n + 1, replace(ready[n % len(ready)], name=f"Player {n + 1}"), {}, npc=False)
            for n in range(players)
        ]
        self.foes = [
            world.add(_FIRST_FOE + n, foe, {}, npc=True)
            for n, foe in enumerate(self.book.foes or ready[:1])
        ]
        alone = [move for move in self.book.moves.values() if move.alone]
        self._moves = {
            holder: [
                move
                for move in alone
                if move.is_for(holder) and (move.against or not holder.is_npc or holder is world.gm)
            ]
            for holder in world.holders.values()
        }
        self.trigger("creation")
        self._fresh = {foe: dict(foe.now) for foe in self.foes}

    def trigger(self, when: str) -> None:
        for move in self.book.triggered.get(when, ()):
            self.world.fuel = FUEL
            for actor in makers_of(move, self.world):
                self._make(move, actor, None)

    def act(self, actor: Holder, foe: Holder) -> None:
        """Make one move, drawn by keenness. A foe makes only those that have an opponent."""
        world, weighed, total = self.world, [], 0
        world.fuel = FUEL
        if ENDED in world.table.now or OUT in actor.now:
            return None
        for move in self._moves[actor]:
            target = (
                foe
                if move.against != "friends"
                else next((one for one in self.players if one is not actor), None)
            )
            frame = actor.frame
            frame.target = target if move.against else None
            is_allowed = (target or not move.against) and (not move.only_if or move.only_if(frame))
            weight = self.bots.keenness(move, frame) if is_allowed else 0
            if weight and not ((move.when or move.cost) and why_not(move, frame)):
                weighed.append((total := total + weight, move, frame.target))
        actor.frame.target = None
        luck = self.random.random() * total
        for reached, move, target in weighed:
            if luck < reached:
                return self._run(move, actor, target)
        return None

    def end_scene(self, foe: Holder) -> None:
        self.trigger("scene end")
        self.world.fuel = FUEL
        refresh(self.world, "scene")
        for slot in [*foe.now]:
            foe.put(slot, self._fresh[foe].get(slot))
        self.world.journal.clear()

    def _make(self, move: MoveRule, actor: Holder, target: Holder | None) -> None:
        if can_follow(move, Frame(self.world, actor, target)):
            self._run(move, actor, target)

    def _run(self, move: MoveRule, actor: Holder, target: Holder | None) -> None:
        machine = self.machine
        for _ in range(MOST_IN_A_ROW):
            machine.call(move.routine, actor, target)
            try:
                machine.run()
            except Refusal:  # at a table it would lapse
                machine.frames.clear()
                self.world.set_off.clear()
            if not machine.further:
                return
            (move, actor, target), machine.further = machine.further[0], []
            frame = Frame(self.world, actor, target)
            is_optional = bool(first_form(move).asks)
            passes = is_optional and not (
                self.bots.habits_of(actor).further and self.bots.keenness(move, frame)
            )
            if passes or not can_follow(move, frame):
                return


class RulebookPlaytest(Playtest[State], kw_only=True):
    """Simulated game sessions, in which each player makes a move in every scene."""

    usual_aim: ClassVar[str] = "wins>50%"
    sessions: Sessions = 1_000
    searching_sessions: ClassVar[int | None] = 200
    scenes: Scenes = 8
    bots: Annotated[
        Name, about("Bots", "The players’ habits, as in habits:picks=best:spends=never.")
    ] = "habits"

    def check(self, rules: Rules) -> None:
        self.habits()

    def habits(self) -> Habits:
        if not isinstance(habits := strategy_for(self.bots, (Habits,)), Habits):
            raise Malformed(f"There is no {quoted(self.bots)} bot. Try habits:picks=best.")
        return habits

    def strategies(self, rules: Rules) -> tuple[type[Strategy], ...]:
        return (Habits,)

    def play(self, evening: Evening[State], session: int) -> None:
        rules, tally, usual = evening.public.rules, evening.tally, self.habits()
        # Each session's luck is its own, so that variants part ways only within one.
        evening.dice.seed(luck := evening.scene_random.random())
        evening.bot_random.seed(luck + 1)
        bots = Bots(evening.bot_random, evening.dice, Habits())
        playing = _Session(
            rules, self.players, bots, _Counting(tally, rules.book), evening.bot_random
        )
        seats = dict(zip(playing.players, evening.players, strict=True))
        for player, seat in seats.items():
            tried = evening.tried.get(seat.id)
            bots.habits[player.id] = tried if isinstance(tried, Habits) else usual
        playing.trigger("session start")
        for scene in range(self.scenes):
            foe = evening.scene_random.choice(playing.foes)
            playing.trigger("scene start")
            for player, seat in seats.items():
                wins = tally["wins"]
                playing.act(player, foe)
                evening.gains[seat.id] += tally["wins"] - wins
                evening.parts[seat.id] += 1
            victim = evening.scene_random.choice(playing.players)
            playing.act(foe, victim)
            for holder in (playing.world.gm, playing.world.table):
                playing.act(holder, victim)
            if scene == self.scenes - 1:  # before the next scene refreshes anything
                _count_the_end(tally, playing)
            playing.end_scene(foe)

    @staticmethod
    def observe(events: Events, state: State, tally: Tally) -> None:
        """Count what players' characters do at a real table, and what befalls them."""
        for event in events:
            if isinstance(event, Settled | first_format.Ended) and event.by_a_player:
                count_move(tally, event.move, event.outcome, event.result, event.spent)
            elif isinstance(event, LimitReached) and event.by_a_player:
                tally[event.trigger] += 1

    def measures(self, game: Game[State], rules: Rules) -> Iterator[Measure]:
        yield Measure("wins", "rolls", "Rolls that win", headline=True, observable=True)
        yield Measure("losses", "rolls", "Rolls that lose", headline=True, observable=True)
        yield Measure("out", "players", "Players who end out of action", headline=True)
        for part in _resources(rules.book):
            yield Measure(
                f"{part.key}_at_the_end", "players", f"{part.label} at the end", share=False
            )
            for limit, words in (
                ("past_max", "passes its max"),
                ("at_max", "fills"),
                ("at_zero", "runs out"),
            ):
                if limit in part.triggers:
                    yield Measure(
                        f"{part.key}_{limit}", "players", f"Times that {part.label} {words}", False
                    )
        for label, move in rules.book.moves.items():
            spends = {
                ask.label: f"{ask.label} is taken" for ask in move.routine.asks.values() if ask.cost
            }
            for name, words in ({outcome: outcome for outcome in move.outcomes} | spends).items():
                yield Measure(
                    f"{move.key}_{key_of(name)}",
                    f"{move.key}_made",
                    words,
                    group=label,
                    observable=True,
                )

    def findings(self, figures: Mapping[str, float], rules: Rules) -> Iterator[str]:
        if "wins" in figures:
            wins, losses = (percent(figures[key], 1) for key in ("wins", "losses"))
            yield f"{wins} of the players’ rolls win, and {losses} lose."
        yield f"{percent(figures['out'], 1)} of players end a game session out of action."

    def assumptions(self, rules: Rules) -> Iterator[str]:
        yield (
            f"{count(self.players, 'player')} take the ready-made characters in turn, and start "
            "each session afresh. In a scene each makes one move, drawn by its “bot” formula, a "
            "fresh foe makes one that has an opponent, and the GM and the table each make one of "
            "their own. The GM gives the usual answers. The "
            f"players’ habits: {self.habits().description} A seat gains 1 for each roll that wins."
        )


def _resources(book: Book) -> list[Resource]:
    return [part for part in book.main.parts.values() if isinstance(part, Resource)]


def _count_the_end(tally: Tally, session: _Session) -> None:
    session.world.fuel = FUEL * len(session.players)
    for player in session.players:
        tally["players"] += 1
        tally["out"] += OUT in player.now
        for part in _resources(session.book):
            tally[f"{part.key}_at_the_end"] += part.read(player)
