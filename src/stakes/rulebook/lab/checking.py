"""Tries a new rulebook's moves, for what would fail at the table and for what cannot be meant."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import Any, NamedTuple

from stakes.dice.effort import Work
from stakes.rulebook.lab import loopholes
from stakes.rulebook.lab.characters import first_sheet
from stakes.rulebook.lab.trying import UpToTheRoll, staged
from stakes.rulebook.reading.book import book_of, read_book
from stakes.rulebook.reading.public import public_text, stray_secrets
from stakes.rulebook.reading.written.source import Faulty, Problem, Source
from stakes.rulebook.running.asking import lack_of_choice
from stakes.rulebook.running.book import WITH_A_GM, Book, MoveRule
from stakes.rulebook.running.offers import Offers
from stakes.rulebook.running.parts import Flag, Rating, Resource
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.world import Frame, World
from stakes.rulebook.sheet import key_of
from stakes.rules import Refusal, TooLarge, listed, quoted

_KEEP_IT = " Keep the number in range with max or if."
_TO_KEEP_IT = {
    "tables": 'Give the table seen_by = "gm", or else take out the marks.',
    "moves": "Move it to a text, an about or a whisper, or take out the marks.",
}
_TO_KEEP_ANY = "Move it to a # comment, or take out the marks."
_ENDS = (0.0, 0.5, 1.0)
_RANDOM_TRIES, _SHEETS_TRIED = 12, 150


class Findings(NamedTuple):
    problems: list[Problem]
    warnings: list[Problem]
    """Of what is legal, but is unlikely to be meant."""


def problems_of(text: str) -> list[Problem]:
    """Return just the faults, which is all that a table needs, and much less work."""
    checked = _checked(text)
    return checked if isinstance(checked, list) else []


@lru_cache(maxsize=32)
def findings_of(text: str) -> Findings:
    if isinstance(checking := _checked(text), list):
        return Findings(checking, [])
    book, source = checking.book, checking.source
    found = loopholes.found_in(book, book.usual_rules)
    warnings = {
        *source.warnings,
        *(warning for move in book.moves.values() for warning in checking.doubts_about(move)),
        *(Problem(source.line_of(at), words) for at, words in found),
        *_unused(book, source),
        *_misspelt(book, source),
        *_given_away(book, source, text),
    }
    return Findings([], sorted(warnings))


@lru_cache(maxsize=32)
def _checked(text: str) -> "_Checking | list[Problem]":
    try:
        book, source = read_book(text)
    except Faulty as faulty:
        return faulty.problems
    checking = _Checking(book, source)
    if not source.problems:
        for path, secret in stray_secrets(text, source.language):
            cause = f"{quoted(secret)} is marked as secret, but players would read it here."
            source.fault(path, f"{cause} {_TO_KEEP_IT.get(key_of(str(path[0])), _TO_KEEP_ANY)}")
        for move in book.moves.values():
            checking.try_the_roll(move)
    return Faulty(source.problems).problems if source.problems else checking


class _ExtremePlayers(UpToTheRoll):
    """Players who answer so far along each range, or with no `end` anywhere in it."""

    def __init__(self, end: float | None, random: Random) -> None:
        super().__init__()
        self.end, self.random = end, random

    def along(self, values: Any) -> Any:
        share = self.random.choice((*_ENDS, self.random.random())) if self.end is None else self.end
        return values[round(share * (len(values) - 1))]

    def spread_over(self, world: World) -> None:
        """Give everyone ratings from that far along. At random, their other values vary too."""
        for holder in world.holders.values():
            for part in holder.parts.values():
                if isinstance(part, Rating):
                    holder.put(part.key, self.along(part.scale.steps))
                elif isinstance(part, Flag) and self.end is None:
                    holder.put(part.key, self.along((0, 1)))
                elif isinstance(part, Resource) and self.end is None:
                    least, most = part.limits(holder.frame)
                    holder.put(
                        part.key,
                        self.along(range(least, min(most, least + 20) + 1))
                        if self.random.random() < 0.9
                        else most,
                    )

    def answer(self, ask: Ask, frame: Frame, offers: Offers) -> Any:
        if ask.kind == "words":
            return None
        if ask.kind == "choice":
            open_ones = sorted(
                (label for label in offers if not ask.why_not(frame, label, offers[label])),
                key=lambda label: offers[label][0],
            )
            return self.along(open_ones) if open_ones and not ask.when else None
        least, most = ask.limits(frame)
        return (
            None
            if ask.when
            else self.along(range(least, max(least, ask.affordable(frame, min(most, 200))) + 1))
        )


class _Checking:
    def __init__(self, book: Book, source: Source) -> None:
        self.book, self.source, self.work = book, source, Work()
        self._seen: dict[MoveRule, set[str]] = {}
        """The outcomes that have come up, of each roll that could be counted every time."""

    def try_the_roll(self, move: MoveRule) -> None:
        """Note a fault if it fails with the least, the middling or the most of everything."""
        seen: set[str] | None = set()
        for seed, end in enumerate(_ENDS) if move.roll else ():
            faults = len(self.source.problems)
            seen = _with_those_of(self._odds(move, end, seed), seen)
            if len(self.source.problems) > faults:
                return
        if move.roll and seen is not None:
            self._seen[move] = seen

    def doubts_about(self, move: MoveRule) -> Iterator[Problem]:
        at = ["moves", move.label]
        if not (move.alone or move.on or move.is_followed):
            cause = f"Nothing leads to {quoted(move.label)}, and it is not made alone."
            yield Problem(self.source.line_of(at), cause)
        with suppress(Refusal):
            yield from self._conditions(move)
        for label in self._never_seen(move):
            cause = f"{quoted(label)} never came up. Does an earlier line take its place?"
            yield Problem(self.source.line_of([*at, "roll"], label), cause)

    def _never_seen(self, move: MoveRule) -> list[str]:
        """Return the outcomes that no sheet gives, if all that the roll reads can be varied."""
        asked = {
            key
            for key, ask in move.routine.asks.items()
            if not (ask.is_for_many or ask.is_given or (ask.sources and not ask.is_steady))
        }
        was_varied = {*asked, *self.book.main.parts, *self.book.usual_rules}
        is_simple = move.roll and not move.roll.spends and move.roll.inputs.keys() <= was_varied
        seen = self._seen.get(move) if is_simple else None
        for seed in range(len(_ENDS), len(_ENDS) + _RANDOM_TRIES):
            if seen is not None and not seen >= {*move.outcomes}:
                seen = _with_those_of(self._odds(move, None, seed), seen)
        return [] if seen is None else [label for label in move.outcomes if label not in seen]

    def _odds(self, move: MoveRule, end: float | None, seed: int) -> dict[str, Fraction] | None:
        assert move.roll
        players = _ExtremePlayers(end, Random(seed))
        machine = staged(self.book, self.book.usual_rules, move, first_sheet(self.book), players)
        try:
            players.spread_over(machine.world)
        except Refusal:
            return None
        if self.work.left < 0 or (frame := players.reach(machine, move.roll)) is None:
            return None
        try:
            return move.roll.odds(frame, self.work)
        except TooLarge as refusal:
            if "exactly" in refusal.detail:  # it can still be played
                return None
            fault: Refusal = refusal
        except Refusal as refusal:
            fault = refusal
        # What another move passes is not known here, so a number of sides may rightly be missing.
        asks = (ask for key, ask in move.routine.asks.items() if key in move.roll.live)
        is_passed = fault.code != "gap" and not move.alone and any(ask.is_given for ask in asks)
        if end is not None and not (is_passed or lack_of_choice(move, frame)):
            when = listed(
                [f"{name} is {number}" for name, number in move.roll.given(frame).items()][:6]
            )
            fix = "" if isinstance(fault, TooLarge) or fault.code == "gap" else _KEEP_IT
            self.source.fault(
                ["moves", move.label, "roll"], f"When {when}: " * bool(when) + fault.detail + fix
            )
        return None

    def _conditions(self, move: MoveRule) -> Iterator[Problem]:
        """Yield each condition on ratings, resources and flags that no sheet tried could meet."""
        at = ["moves", move.label]
        owners: list[tuple[Any, list[str]]] = [(move, at)]
        for ask in move.routine.asks.values():
            owners += [(owner, [*at, "ask", ask.label]) for owner in (ask, *ask.options.values())]
        for owner, here in owners:
            for holds in filter(
                None, (owner.only_if, *(condition.holds for condition in owner.when))
            ):
                if holds in self.book.plain_conditions and not any(map(holds, self._frames)):
                    cause = "can never be chosen: no sheet meets its condition."
                    line = self.source.line_of(here, owner.label)
                    yield Problem(line, f"{quoted(owner.label)} {cause}")

    @cached_property
    def _frames(self) -> list[Frame]:
        frames = []
        for seed in range(_SHEETS_TRIED):
            world = World(self.book, self.book.usual_rules)
            holder = world.add(1, first_sheet(self.book), {}, npc=False)
            with suppress(Refusal):
                _ExtremePlayers(None, Random(seed)).spread_over(world)
                frames.append(holder.frame)
        return frames


def _with_those_of(odds: dict[str, Fraction] | None, seen: set[str] | None) -> set[str] | None:
    return None if odds is None or seen is None else seen | {*filter(odds.get, odds)}


def _unused(book: Book, source: Source) -> Iterator[Problem]:
    used = book.names_used
    for label in book.house_rules:
        if key_of(label) not in used and label != WITH_A_GM:
            yield Problem(
                source.line_of(["house_rules", label]),
                f"No formula uses the house rule {quoted(label)}.",
            )
    for kind in book.every_kind:
        at = (
            []
            if kind is book.main
            else [kind.label]
            if kind in (book.table, book.gm)
            else ["kinds", kind.label]
        )
        for part in kind.parts.values():
            if isinstance(part, Rating | Resource | Flag) and used.isdisjoint(
                (part.key, key_of(part.group))
            ):
                section = (
                    "ratings"
                    if isinstance(part, Rating)
                    else "flags"
                    if isinstance(part, Flag)
                    else "resources"
                )
                group = [one.key for one in kind.in_group(key_of(part.group))]
                label = part.group if group and used.isdisjoint(group) else part.label
                cause = f"No move reads or changes {quoted(label)}."
                yield Problem(source.line_of([*at, section, part.group or part.label]), cause)
    for table in book.tables.values():
        if f"!{table.key}" not in used:
            yield Problem(
                source.line_of(["tables", table.label]),
                f"No move draws from {quoted(table.label)}.",
            )


def _misspelt(book: Book, source: Source) -> Iterator[Problem]:
    known = book.things
    for label in book.things_named if known else ():
        near = get_close_matches(key := key_of(label), known, n=1, cutoff=0.75)
        if near and key not in known and not any(key in kind.parts for kind in book.every_kind):
            cause = f"No list has {quoted(label)}. Did you mean {quoted(known[near[0]])}?"
            lines = (number for number, line in enumerate(source.lines, 1) if f'{label}"' in line)
            yield Problem(next(lines, 1), cause)


def _given_away(book: Book, source: Source, text: str) -> Iterator[Problem]:
    for key in book.hidden_kinds:
        public = book_of(public_text(text, source.language), source.language)
        if kind := public.kinds.get(key):
            own = (part for part in kind.parts.values() if part.key not in book.main.parts)
            named = [part.label for part in own if part.key in public.names_used]
            cause = (
                f"Everyone can read the sheet of the hidden kind {quoted(kind.label)}, though not "
                f"a foe’s numbers, since open moves name {listed(named) or 'it'}. To hide it, put "
                "what they name on the players’ sheet, and borrow that with has = […]."
            )
            yield Problem(source.line_of(["kinds", kind.label]), cause)
