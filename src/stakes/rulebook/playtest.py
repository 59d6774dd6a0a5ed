"""Game sessions under a rulebook, played by bots."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar

from stakes.rulebook import bots
from stakes.rulebook.book.schema import Book, key_of
from stakes.rulebook.bots import Habits
from stakes.rulebook.cast.company import COMPANY
from stakes.rulebook.cast.sheets import Sheet, sheet_from
from stakes.rulebook.cast.upkeep import Adjust
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.play.events import Changed, Ended
from stakes.rulebook.play.moves import Make
from stakes.rulebook.state import Attempt, State
from stakes.rules import (
    Evening,
    Events,
    Game,
    Malformed,
    Measure,
    Name,
    Playtest,
    Seat,
    about,
    count,
    quoted,
    replace,
)
from stakes.rules.lab import Scenes, Sessions, Strategy, percent, strategy_for


class RulebookPlaytest(Playtest[State], kw_only=True):
    """Simulated game sessions, in which each player makes a move in every scene."""

    usual_aim: ClassVar[str] = "wins>50%"
    sessions: Sessions = 100
    scenes: Scenes = 8
    bots: Annotated[
        Name, about("Bots", "The players’ habits, as in habits:picks=best:spends=never.")
    ] = "habits"

    def check(self, rules: Rules) -> None:
        self.habits()

    def habits(self) -> Habits:
        if not isinstance(found := strategy_for(self.bots, (Habits,)), Habits):
            raise Malformed(f"There is no {quoted(self.bots)} bot. Try habits:picks=best.")
        return found

    def strategies(self, rules: Rules) -> tuple[type[Strategy], ...]:
        return (Habits,)

    def prepare(self, evening: Evening[State]) -> None:
        book = evening.public.book
        ready = book.characters or [sheet_from(book, {"name": "Someone"})]
        for place, seat in enumerate(evening.players):
            _enter(evening, seat, replace(ready[place % len(ready)], name=seat.name))
        for place, foe in enumerate(book.foes or ready[:1], 1):
            _enter(evening, evening.gm, replace(foe, name=f"Foe {place}"))

    def play(self, evening: Evening[State], session: int) -> None:
        foes = [name for name, it in evening.public.characters.items() if it.npc]
        fresh = {name: evening.public.values_of(evening.public.characters[name]) for name in foes}
        last = evening.public
        for _ in range(self.scenes):
            foe = evening.scene_random.choice(foes)
            for seat in evening.players:
                evening.dice.seed(luck := evening.scene_random.random())
                evening.bot_random.seed(luck + 1)
                wins = evening.tally["wins"]
                self._act(evening, seat, seat.name, foe)
                evening.gains[seat.id] += evening.tally["wins"] - wins
                evening.parts[seat.id] += 1
            self._act(evening, evening.gm, foe, evening.scene_random.choice(evening.players).name)
            now = {key_of(it): fresh[foe][key_of(it)] for it in evening.public.book.resources}
            evening.move(evening.gm, Adjust(foe, now, out=False, restore=True))
            last = evening.public  # before the next scene refreshes anything
            evening.next_scene()
        for it in (last.characters[seat.name] for seat in evening.players):
            values = last.values_of(it)
            evening.tally["players"] += 1
            evening.tally["out"] += it.out
            for key in map(key_of, evening.public.book.resources):
                evening.tally[f"{key}_at_the_end"] += values[key]

    def _act(self, evening: Evening[State], seat: Seat, actor: str, target: str) -> None:
        """A foe makes only the moves that have an opponent."""
        state, random = evening.public, evening.bot_random
        attempts = [
            Attempt(0, label, actor, target if rule.is_opposed else "")
            for label, rule in state.book.moves.items()
            if rule.alone and (rule.is_opposed or not seat.is_gm)
        ]
        weights = [bots.weight(state, it) for it in attempts]
        if state.characters[actor].out or not any(weights):
            return
        (it,) = random.choices(attempts, weights)
        chosen = bots.choices(state, it, "player", random, self._habits_of(evening, seat))
        evening.move(seat, Make(it.move, chosen | {"who": actor, "against": it.target}))
        while open_ := [*evening.public.attempts.values()]:
            asked = evening.public.seats[evening.public.seat_for(open_[0], open_[0].waits_for)]
            move = bots.answer(evening.public, asked, random, self._habits_of(evening, asked))
            assert move
            evening.move(asked, move)

    def _habits_of(self, evening: Evening[State], seat: Seat) -> Habits:
        tried = evening.tried.get(seat.id)
        return tried if isinstance(tried, Habits) else Habits() if seat.is_gm else self.habits()

    @staticmethod
    def observe(events: Events, state: State, tally: dict[str, int]) -> None:
        """What players' characters do, and what befalls them."""
        for event in events:
            if isinstance(event, Ended) and event.by_a_player:
                move = key_of(event.move)
                tally["conflicts"] += 1
                tally["rolls"] += bool(event.outcome)
                tally["wins"] += event.result == "win"
                tally["losses"] += event.result == "loss"
                for key in (
                    move,
                    *(f"{move}_{key_of(it)}" for it in (event.outcome, *event.spent)),
                ):
                    tally[key if key != move else f"{move}_made"] += 1
            elif isinstance(event, Changed) and not state.characters[event.name].npc:
                for key in event.triggered:
                    tally[key] += 1

    def measures(self, game: Game[State], rules: Rules) -> Iterator[Measure]:
        yield Measure("wins", "rolls", "Rolls that win", headline=True, observable=True)
        yield Measure("losses", "rolls", "Rolls that lose", headline=True, observable=True)
        yield Measure("out", "players", "Players who end out of action", headline=True)
        for label, it in rules.book.resources.items():
            key = key_of(label)
            yield Measure(f"{key}_at_the_end", "players", f"{label} at the end", share=False)
            for end, words in (("past_max", "passes its max"), ("at_zero", "runs out")):
                if getattr(it, end):
                    yield Measure(f"{key}_{end}", "players", f"Times that {label} {words}", False)
        yield from _of_each_move(rules.book)

    def findings(self, figures: Mapping[str, float], rules: Rules) -> Iterator[str]:
        if "wins" in figures:
            wins, losses = (percent(figures[it], 1) for it in ("wins", "losses"))
            yield f"{wins} of the players’ rolls win, and {losses} lose."
        yield f"{percent(figures['out'], 1)} of players end a game session out of action."

    def assumptions(self, rules: Rules) -> Iterator[str]:
        yield (
            f"{count(self.players, 'player')} take the ready-made characters in turn, and start "
            "each session afresh. In a scene each makes one move, drawn by its “bot” formula, and "
            "a fresh foe makes one that has an opponent. The GM gives the usual answers. The "
            f"players’ habits: {self.habits().description} A seat gains 1 for each roll that wins."
        )


def _enter(evening: Evening[State], seat: Seat, sheet: Sheet) -> None:
    """By way of the GM, whose sheets need not keep to a budget that is being varied."""
    evening.move(evening.gm, COMPANY.move("import", sheets=(sheet,)))
    if not seat.is_gm:
        evening.move(evening.gm, COMPANY.move("reassign", name=sheet.name, seat=seat.name))


def _of_each_move(book: Book) -> Iterator[Measure]:
    for move, rule in book.moves.items():
        outcomes = book.formulas[rule.roll].outcomes if rule.roll else ()
        spends = {label: f"{label} is taken" for label, it in rule.ask.items() if it.cost}
        for name, label in ({it: it for it in outcomes} | spends).items():
            key, per = f"{key_of(move)}_{key_of(name)}", f"{key_of(move)}_made"
            yield Measure(key, per, label, group=move, observable=True)
