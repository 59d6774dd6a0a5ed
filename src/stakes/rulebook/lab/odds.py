"""Each move's exact odds, for its designer."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from stakes.dice.effort import Work
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.lab.trying import EveryThrow, UpToTheRoll, once_created, staged
from stakes.rulebook.playing.forms import price_of
from stakes.rulebook.running.asking import first_form
from stakes.rulebook.running.book import MoveRule, Outcome, Step
from stakes.rulebook.running.machine import Listener, Machine, Waiting
from stakes.rulebook.running.parts import ROLLED, Rating, Things, signed
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.rolls import OUTCOME
from stakes.rulebook.running.world import Frame
from stakes.rulebook.sheet import Sheet
from stakes.rules import Refusal, listed
from stakes.rules.lab import Exhibit, Report, percent

_MOST_ROWS, _MOST_THINGS, _MOST_WORK, _MOST_RUNS = 12, 6, 3_000_000, 6_000


class Row(NamedTuple):
    label: str
    odds: dict[str, Fraction]
    cost: str = ""
    """In words, if it is with a spend."""


def report(rules: Rules, sheet: Sheet) -> Report:
    """Return the odds for this character, against the first foe."""
    moves, notes = dict[str, list[Row]](), list[str]()
    share = 1 / max(1, sum(bool(move.roll) for move in rules.book.moves.values()))
    for label, move in rules.book.moves.items():
        if move.roll:
            counting = _Counting(rules, sheet, move, share)
            notes += (f"{label}: {note}" for note in move.roll.notation.notes)
            try:
                moves[label] = [*counting.rows()]
                notes += (f"{label}: {note}" for note in counting.notes)
            except Refusal as refusal:
                notes.append(f"{label}: {refusal}")
    if any(slot.endswith(ROLLED) for slot in once_created(rules.book, rules.numbers, sheet, False)):
        notes.append("Whatever is rolled for a new character is taken to be middling.")
    return Report(
        (f"The odds of each move of {rules.book.heading.title}, for {sheet.name}.",),
        notes=(
            *notes,
            "Answers are the usual ones unless a row says, and an opponent is the first foe.",
        ),
        exhibits=tuple(_exhibit(rules.book.moves[label], rows) for label, rows in moves.items()),
        data=lambda: {"problems": [], "moves": [_data(*pair) for pair in moves.items()]},
    )


def rows_of(rules: Rules, sheet: Sheet, move: MoveRule, share: float) -> list[Row]:
    """Return as many of a move's rows as this share of the work will count."""
    rows: list[Row] = []
    with suppress(Refusal):
        rows.extend(_Counting(rules, sheet, move, share).rows())
    return rows or [Row("", {})]


class _UpToItsResult(Listener):
    def __init__(self, move: MoveRule) -> None:
        self.move, self.result = move, ""
        self.side_results: list[str] = []

    def settled(self, move: MoveRule, frame: Frame, outcome: Outcome | None) -> None:
        if move is self.move and move.roll:
            self.result = (
                frame.names[OUTCOME][0] if outcome else str(frame.names[move.roll.result_key])
            )
            self.side_results = [
                label
                for label, side in move.side_results.items()
                if side.holds and side.holds(frame)
            ]
            raise Waiting


class _Counting:
    def __init__(self, rules: Rules, sheet: Sheet, move: MoveRule, share: float) -> None:
        assert move.roll
        self.book, self.numbers, self.sheet = rules.book, rules.numbers, sheet
        self.move, self.roll = move, move.roll
        self.work, self.runs_left = Work(share * _MOST_WORK), int(share * _MOST_RUNS)
        self.notes: list[str] = []

    def rows(self) -> Iterator[Row]:
        """Yield the usual odds, those with each bonus or spend, and the first choice's."""
        usual = UpToTheRoll()
        frame = usual.reach(self._machine(), self.roll)
        said = (
            listed(words for key, words in usual.assumed.items() if key in self.roll.live)
            or "As it stands"
        )
        for ask in first_form(self.move).needed_choices if frame else ():
            assert frame
            if ask.labels_key not in frame.names and ask.applies(frame):
                said = f"With no {ask.label}"
        odds = self.roll.odds(frame, self.work) if frame else self._over_every_throw({})
        yield Row(said, odds)
        asks = [
            ask
            for key, ask in self.move.routine.asks.items()
            if (key in self.roll.live or ask.rerolls)
            and (ask.is_after or ask.who != "player" or not frame or ask.applies(frame))
        ]
        for ask in asks:
            if ask.is_after:
                yield from self._with_a_spend(ask, frame)
            elif frame and ask.kind != "choice" and (ask.cost or ask.kind == "flag"):
                yield Row(
                    f"With {ask.label}", self._with(frame, ask, 1), _price(ask.cost, ask, frame)
                )
            elif frame and (ask.is_optional or ask.has_a_price):
                yield from self._with_a_choice(ask, frame)
        for ask in self.move.routine.asks.values():
            if frame and ask.sources and ask.who == "player" and not (ask.is_after or ask in asks):
                yield from (row for row in self._with_each_thing(ask, frame) if row.odds != odds)
        ranging = [
            ask
            for ask in asks
            if ask.kind in ("choice", "number")
            and not (ask.is_after or ask.is_for_many)
            and not (ask.kind == "choice" and ask.is_optional)
        ]
        if frame and ranging:
            yield from (row for row in self._for_each_value(frame, ranging[0]) if row.label != said)
        if self.move.side_results:
            self._note_side_results()

    def _machine(self) -> Machine:
        self.runs_left -= 1
        self._heard = _UpToItsResult(self.move)
        return staged(self.book, self.numbers, self.move, self.sheet, None, self._heard)

    def _with(self, frame: Frame, ask: Ask, number: int) -> dict[str, Fraction]:
        had = frame.names.get(ask.key, 0)
        frame.names[ask.key] = number
        try:
            return self.roll.odds(frame, self.work)
        finally:
            frame.names[ask.key] = had

    def _chances(self, answers: dict[str, Any], result: Callable[[], Any]) -> dict[Any, Fraction]:
        return EveryThrow(answers).chances(self._machine, lambda machine: result(), self.runs_left)

    def _over_every_throw(self, answers: dict[str, Any]) -> dict[str, Fraction]:
        chances = self._chances(answers, lambda: self._heard.result)
        order = self.roll.outcomes or sorted(filter(None, chances), key=int)
        return {label: chances.get(label, Fraction()) for label in order}

    def _with_a_spend(self, ask: Ask, frame: Frame | None) -> Iterator[Row]:
        """A spend is counted only where the sheet can pay for it, and it would be taken."""
        if ask.who != "player" or (ask.kind == "choice" and not (frame and ask.is_open(frame))):
            return
        when = "once on a loss" if self.roll.is_a_gamble(ask) else "whenever it helps"
        with suppress(Refusal):  # there are too many ways for the dice to fall
            yield Row(
                f"With {ask.label}, {when}",
                self._over_every_throw({ask.key: True}),
                _price(ask.cost, ask, frame),
            )

    def _with_a_choice(self, ask: Ask, frame: Frame) -> Iterator[Row]:
        """Yield the odds with each option that has a cost, or else with the best on offer."""
        frame.own = next(iter(ask.answerers(frame)), frame.actor)
        for label, option in ask.options.items():
            if option.cost:
                yield Row(
                    f"With {label}",
                    self._with(frame, ask, option.value),
                    _price(option.cost, ask, frame),
                )
        offers = ask.offers(frame)
        if offers and (ask.cost or not ask.has_a_price):
            best = max(offers, key=lambda label: offers[label][0])
            is_own = ask.sources and ask.who == "player"
            odds = (is_own and self._choosing(ask, best)) or self._with(frame, ask, offers[best][0])
            yield Row(f"With {ask.label}", odds, _price(ask.cost, ask, frame))

    def _with_each_thing(self, ask: Ask, frame: Frame) -> Iterator[Row]:
        """Yield the odds with each thing on offer, since the roll may read any of its values."""
        frame.own = frame.actor
        for label in [*ask.offers(frame)][:_MOST_THINGS]:
            if odds := self._choosing(ask, label):
                yield Row(f"With {label}", odds, _price(ask.cost, ask, frame))

    def _choosing(self, ask: Ask, label: str) -> dict[str, Fraction] | None:
        frame = UpToTheRoll({ask.key: label}).reach(self._machine(), self.roll)
        return self.roll.odds(frame, self.work) if frame else None

    def _for_each_value(self, frame: Frame, ask: Ask) -> Iterator[Row]:
        frame.own = next(iter(ask.answerers(frame)), frame.actor)
        offers = ask.offers(frame) if ask.kind == "choice" else {}
        places = filter(
            None, (frame.world.place_of(place) for _, place, _ in offers.values() if place)
        )
        scales = [
            part.scale
            for holder, slot in places
            if isinstance(part := holder.kind.part_at(slot), Rating | Things)
            and part.scale.max is not None
        ]
        least, most = ask.limits(frame)
        values = (
            {number for number, _, _ in offers.values()}.union(*(scale.steps for scale in scales))
            if offers
            else range(least, min(most, least + 200) + 1)
        )
        every = sorted(values)
        for value in every[:: -(-len(every) // _MOST_ROWS) or 1]:
            names = [label for label, offer in offers.items() if offer[0] == value]
            having = f" ({listed(names)})" if 0 < len(names) <= 3 else ""
            spelt = f"d{value}" if any(scale.dice for scale in scales) else signed(value)
            label = (
                f"{ask.label}: {listed(names, 'or')}"
                if ask.shows_label
                else f"{ask.label} {spelt}{having}"
            )
            yield Row(label, self._with(frame, ask, value))

    def _note_side_results(self) -> None:
        try:
            chances = self._chances({}, lambda: tuple(self._heard.side_results))
        except Refusal:
            return
        for label in self.move.side_results:
            chance = sum((chance for held, chance in chances.items() if label in held), Fraction())
            self.notes.append(f"{label} comes up {percent(chance, 1)} of the time ({chance}).")


def _price(cost: list[Step], ask: Ask, frame: Frame | None) -> str:
    """Return what a cost changes, for the first who can be asked and whom it costs anything."""
    for holder in ask.answerers(frame) if frame and not ask.cost_turns_on_the_choice else ():
        assert frame
        frame.own = holder
        if price := price_of(cost, frame):
            return price.strip("()")
    return "It varies" if cost else ""


def _exhibit(move: MoveRule, rows: list[Row]) -> Exhibit:
    if move.roll and move.roll.outcomes:
        cells = (
            (label, *(percent(chance, 1) for chance in odds.values())) for label, odds, _ in rows
        )
        return Exhibit(move.label, ("", *move.roll.outcomes), tuple(cells))
    return Exhibit(
        move.label, ("", "Mean", "Range"), tuple((row.label, *_spread(row.odds)) for row in rows)
    )


def _spread(odds: dict[str, Fraction]) -> tuple[str, str]:
    results, mean = [*odds] or ["0"], sum(int(result) * chance for result, chance in odds.items())
    return f"{float(mean):.2f}", f"{results[0]} to {results[-1]}"


def _data(move: str, rows: list[Row]) -> dict[str, Any]:
    return {
        "name": move,
        "outcomes": rows[0].odds,
        "rows": [{"label": label, "outcomes": odds} for label, odds, _ in rows],
    }
