"""Reads a move into a routine: its asks, its roll, each outcome's steps, and its own."""

import re
from collections.abc import Iterator
from typing import Any

from stakes.rulebook.reading.asks import AskReader
from stakes.rulebook.reading.dependencies import unseen_by_players
from stakes.rulebook.reading.foresight import asked_in, changed_by, names_given_by
from stakes.rulebook.reading.formulas import compiling
from stakes.rulebook.reading.formulas.names import Name
from stakes.rulebook.reading.formulas.scope import Scope
from stakes.rulebook.reading.formulas.wording import in_words
from stakes.rulebook.reading.reader import Reader
from stakes.rulebook.reading.steps import StepReader
from stakes.rulebook.reading.written import roll_text
from stakes.rulebook.reading.written.likeness import with_its_like
from stakes.rulebook.reading.written.records import by_key
from stakes.rulebook.reading.written.schema import (
    SideResult,
    WrittenAsk,
    WrittenMove,
    WrittenOutcome,
)
from stakes.rulebook.reading.written.source import Path
from stakes.rulebook.running import steps
from stakes.rulebook.running.asking import Form, Invite, first_form
from stakes.rulebook.running.book import MADE_BY_PLAYERS, SIDES, MoveRule, Outcome, Routine
from stakes.rulebook.running.questions import OPPONENT, choice_key
from stakes.rulebook.running.rolls import OUTCOME, THE_GMS, THEIR
from stakes.rulebook.running.world import Getter
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, listed, match, quoted, suggest

ON_EVERY_FORM = ("who", "against", "what")
MOST_IN_A_MOVE, _MOST_ASKS = 20, 30
MOMENTS = ("creation", "scene start", "scene end", "session start", "session end")
_MAKERS = ("characters", "players", "foes", "fallen", "gm", "table")
_RAISES_ITS_MAKER = re.compile(r"(?<![\w.])out *= *(0|false)", re.IGNORECASE)
_ROLLS_HERE = re.compile(r"(?:^|[;:\n]) *roll *(?:[;\n]|$)", re.IGNORECASE)


class MoveReader:
    """Declares a move when it is made, and reads its steps once every move is declared."""

    def __init__(
        self,
        reader: Reader,
        sheets: Scope,
        move: MoveRule,
        raw: Any,
        at: Path,
        rolls: dict[str, str],
    ) -> None:
        self.reader, self.move, self.at = reader, move, at
        self.scope = scope = sheets.afresh()
        sheets.names_by_move[move.key] = scope.names
        self.written = written = reader.record(WrittenMove, raw, at)
        self.outcomes = [
            (label, reader.record(WrittenOutcome, raw, here, "text"), here)
            for label, raw, here in reader.entries(
                written.outcome, [*at, "outcome"], MOST_IN_A_MOVE
            )
        ]
        self.roll_at = (
            ["rolls", key_of(written.roll)] if key_of(written.roll) in rolls else [*at, "roll"]
        )
        self.roll = self.roll_as_written = ""
        with reader.noting_faults(self.roll_at, ""):
            self.roll = self.roll_as_written = roll_text.with_shared_rolls(written.roll, rolls)
            if self.roll and reader.source.language > 1:
                labels = [label for label, _, _ in self.outcomes]
                self.roll = roll_text.with_bands_spelt_out(self.roll, labels)
                if self.roll != self.roll_as_written:
                    roll_text.require_one_total(self.roll_as_written)
        self.asks: dict[str, AskReader] = {}
        self._known: set[str] = set()
        """The names that its asks have given values, as far as it has been read."""
        others = by_key(written.ask)
        for label, raw, here in reader.entries(written.ask, [*at, "ask"], _MOST_ASKS):
            with reader.noting_faults(here, ""):
                raw = with_its_like(raw, others)
            if reader.is_a_free_name(label, (*scope.parts, *scope.rules), here, ON_EVERY_FORM):
                self._declare(label, reader.record(WrittenAsk, raw, here, "about"), here)
        for label, outcome, here in self.outcomes:
            if outcome.choose:
                self._declare(label, WrittenAsk(options=outcome.choose), here)
        for statement in re.split("[;\n]", self.roll):
            if (label := " ".join(statement.rpartition(":")[0].split())) and not match(
                label, move.outcomes
            ):
                move.outcomes[label] = Outcome(label)

    def read(self) -> None:
        reader, scope, move, written, at = self.reader, self.scope, self.move, self.written, self.at
        side_results = [
            (label, side_result, here)
            for label, raw, here in reader.entries(written.also, [*at, "also"], MOST_IN_A_MOVE)
            if (side_result := reader.value(SideResult, raw, here))
        ]
        texts = [
            written.do,
            written.changes,
            *(side_result.do for _, side_result, _ in side_results),
        ]
        texts += [text for _, outcome, _ in self.outcomes for text in (outcome.changes, outcome.do)]
        texts += [text for ask in self.asks.values() for text in ask.steps_written]
        with reader.noting_faults(at, ""):
            for key, name in names_given_by("\n".join(texts), scope):
                scope.names.setdefault(key, name)
        has_a_result = self.roll and not (move.outcomes and reader.source.language > 1)
        for key in (*roll_text.names_in(self.roll), *["result"] * bool(has_a_result)):
            if not self._is_taken(key):
                scope.names.setdefault(key, Name())
        self._known = {key for key, reading in self.asks.items() if reading.ask.is_given}
        self._read_heading()
        for ask in self.asks.values():
            ask.read(move.routine, self._stepping)
            if not self.roll and reader.source.language > 1:
                ask.ask.when_empty = None
            self._require_the_roll_to_be_left(ask)
        asked = asked_in("\n".join(texts))
        stepping = self._stepping(scope, move.routine)
        at_the_start = [
            reading
            for key, reading in self.asks.items()
            if key not in asked
            and not (reading.ask.is_an_outcomes or reading.ask.is_after or reading.ask.is_given)
        ]
        if written.against and any(reading.ask.key == OPPONENT for reading in at_the_start):
            cause = "“against” and the ask Opponent would both choose whom this is against."
            reader.fault([*at, "against"], f"{cause} Take out one.")
        for reading in at_the_start:
            key, fix = reading.ask.key, f"Put the step ask {reading.ask.label} where it belongs."
            if key in reading.needs:
                fix = "To limit the answer, write a “max” or a “where”."
            needs = reading.needs - ({key} if reading.ask.is_for_many else set())
            self._require_known(needs, reading.at, "this is asked", fix)
            self._learn(reading)
        self._ask(at_the_start, stepping, is_first=True)
        given = (ask for ask in move.routine.asks.values() if ask.is_given)
        first_form(move).unasked = [ask for ask in given if ask.kind in ("number", "flag")]
        if self.roll and _ROLLS_HERE.search(written.do):
            stepping.rolling = lambda: self._settle(stepping, side_results, "")
            move.routine.in_words = stepping.read(written.do, [*at, "do"])
        else:
            self._settle(stepping, side_results, written.do)
        if written.then:
            move.routine.in_words += stepping.read(f'then "{written.then}"', [*at, "then"])
        needs_one = scope.usage.opponent and OPPONENT not in self.asks
        move.against = key_of(written.against) or ("anyone" if needs_one else "")
        if move.against and move.against not in (sides := [*SIDES, *reader.book.kinds]):
            reader.fault([*at, "against"], f"“against” must be {listed(sides, 'or')}.")
        reader.finish(move.routine, scope)

    def _require_the_roll_to_be_left(self, reading: AskReader) -> None:
        """A roll is worked out afresh after each spend, which would undo a change to its names."""
        assigned = changed_by("\n".join(reading.steps_written), anyones=False)
        for name in roll_text.names_in(self.roll) if reading.ask.is_after else ():
            if name in assigned:
                cause = f"{quoted(name)} is the roll’s own, so a spend cannot set it."
                fix = (
                    f"Have the roll read the spend, as in: {name} = if({reading.ask.key}, 6, die)."
                )
                self.reader.fault(reading.at, f"{cause} {fix}")

    def _learn(self, reading: AskReader) -> None:
        steps = "\n".join(reading.steps_written)
        self._known |= {reading.ask.key, *asked_in(steps), *dict(names_given_by(steps, self.scope))}

    def _require_known(self, names: set[str], at: Path, moment: str, fix: str) -> None:
        """Refuse to read a name before it can have a value, which would silently count as 0."""
        early = sorted((names & self.scope.names.keys()) - self._known)
        if early and self.reader.source.language > 1:
            self.reader.fault(at, f"{quoted(early[0])} has no value yet when {moment}. {fix}")

    def _is_taken(self, key: str) -> bool:
        """Return whether a name is a house rule's, or on some sheet."""
        return key in self.scope.rules or key in self.scope.parts

    def _declare(self, label: str, written: WrittenAsk, at: Path) -> None:
        reading = AskReader(self.reader, self.scope, label, written, at)
        ask = reading.ask
        self.asks[ask.key], self.move.routine.asks[ask.key] = reading, ask
        self.scope.names[ask.key] = reading.name

    def _read_heading(self) -> None:
        reader, scope, move, written, at = self.reader, self.scope, self.move, self.written, self.at
        move.about, move.is_on_trust = written.about, written.on_trust
        move.on, move.alone = match(written.on, MOMENTS) or "", written.alone and not written.on
        if written.on and not move.on:
            reader.fault([*at, "on"], f"“on” must be {listed(MOMENTS, 'or')}.")
        move.by = key_of(written.by) or ("players" if written.on else "characters")
        if move.by not in (makers := [*_MAKERS, *reader.book.kinds]):
            reader.fault([*at, "by"], f"“by” must be {listed(makers, 'or')}.")
        book = reader.book
        kinds = book.kinds | {"gm": book.gm, "table": book.table, "players": book.main}
        scope.acting = kinds.get(move.by) if move.alone or move.on else None
        if (
            move.on
            and move.by != "fallen"
            and _RAISES_ITS_MAKER.search(written.do + written.changes)
        ):
            cause = "This does not run for anyone who is out of action."
            reader.source.warn([*at, "on"], f'{cause} For them, write by = "fallen".')
        if move.on:
            reader.book.triggered.setdefault(move.on, []).append(move)
        abouts = " ".join([move.about, *(one.written.about for one in self.asks.values())])
        if braces := re.search(r"\{\w[\w.]*}", abouts):
            cause = f"An “about” shows {braces[0]} as it is. Put it in a “text”, or a say."
            reader.source.warn(at, cause, braces[0])
        self._read_conditions()
        move.is_main = reader.formula(written.main, scope, [*at, "main"])
        move.bot = reader.formula(written.bot, scope, [*at, "bot"])
        move.text = reader.words(written.text, scope, [*at, "text"])
        has_a_total = "total" in roll_text.names_in(self.roll) and reader.source.language > 1
        shows = written.shows or ("{total}" if has_a_total and move.outcomes else "")
        move.shows = reader.words(shows, scope, [*at, "shows"])
        move.shows_unasked = not written.shows
        if like := scope.moves.get(key_of(written.like)):
            like.is_followed = True
        costs = StepReader(reader, scope)
        with scope.usage.apart() as usage:
            move.cost_in_words = listed(costs.read(written.cost, [*at, "cost"]))
        move.cost, fix = costs.steps, "Give the cost to the ask that decides it."
        if move.alone or move.on:
            self._require_known(usage.names, [*at, "cost"], "the move is paid for", fix)

    def _read_conditions(self) -> None:
        reader, scope, move, written, at = self.reader, self.scope, self.move, self.written, self.at
        here = [*at, "when" if written.when else "only_if"]
        with scope.usage.apart() as reads:
            move.only_if = reader.formula(written.only_if, scope, [*at, "only_if"])
            move.when = reader.conditions(written.when, scope, [*at, "when"])
        if move.alone:  # or else `with` may have answered it
            fix = "Give the condition to an ask, or test it in a step."
            self._require_known(reads.names, here, "the move is offered", fix)
        faces_foes = key_of(written.against) not in ("friends", "players")
        secret = unseen_by_players(reader.book, reads.parts, faces_foes)
        if secret and move.alone and move.by in MADE_BY_PLAYERS:
            cause = f"Players cannot see {secret.label}, so it cannot decide their buttons."
            fix = "Test it in a step, as in: if doom > 3: stop."
            reader.fault(here, f"{cause} {fix}")

    def _stepping(self, scope: Scope, routine: Routine) -> StepReader:
        stepping = StepReader(self.reader, scope, routine)

        def ask(labels: list[str]) -> None:
            for label in labels:
                if key_of(label) not in self.asks or self.asks[key_of(label)].ask.is_after:
                    known = [reading.ask.label for reading in self.asks.values()]
                    raise Malformed(
                        f"This move has no ask {quoted(label)} to ask.{suggest(label, known)}"
                    )
            self._ask(asked := [self.asks[key_of(label)] for label in labels], stepping)
            for reading in asked if routine is self.move.routine else ():
                self._learn(reading)

        stepping.asking = ask
        return stepping

    def _ask(self, asks: list[AskReader], stepping: StepReader, is_first: bool = False) -> None:
        """Add forms for some asks. The player's comes first, and last after any invitation."""
        groups = [*_grouped(asks)]
        roles = [group[0].ask.who for group in groups]
        if is_first and roles[:1] != ["player"]:
            groups, roles = [[], *groups], ["player", *roles]
        if "anyone" in roles and "player" not in roles[len(roles) - roles[::-1].index("anyone") :]:
            groups.append([])
        for place, group in enumerate(groups):
            if group and group[0].ask.who == "anyone":
                stepping.steps += [Invite(reading.ask) for reading in group]
            else:
                form = Form([reading.ask for reading in group], is_first and not place)
                form.can_call_it_off = is_first and place > 0 and form.is_the_players
                stepping.steps.append(form)

    def _settle(
        self, stepping: StepReader, side_results: list[tuple[str, SideResult, Path]], do: str
    ) -> None:
        """Add the roll if there is one, and all that comes of it."""
        reader, scope, move = self.reader, self.scope, self.move
        if self.roll:
            self._read_roll(stepping)
        elif any(reading.ask.is_after for reading in self.asks.values()):
            reader.fault(self.at, "Something is asked after a roll, and there is none. Add one.")
        stepping.steps.append(steps.Settle(move))
        for label, side_result, at in side_results:
            move.side_results[label] = side = Outcome(
                label, text=reader.words(side_result.text, scope, at)
            )
            side.holds = reader.formula(side_result.when, scope, at)
            jump = stepping.only_if(side.holds)
            stepping.steps.append(steps.also(move, side))
            side.in_words = [
                in_words(side_result.when, scope),
                *stepping.read(side_result.do, at),
            ]
            stepping.land(jump)
        move.routine.in_words += stepping.read(self.written.changes, [*self.at, "changes"])
        move.routine.in_words += stepping.read(do, [*self.at, "do"])
        for label, written, at in self.outcomes:
            if not (named := match(label, move.outcomes)):
                hint = (
                    suggest(label, move.outcomes)
                    or f" Add a line to it such as “{label}: otherwise”."
                )
                reader.fault(at, f"The roll has no outcome {quoted(label)}.{hint}")
                continue
            outcome = move.outcomes[named]
            outcome.result, outcome.text = (
                written.result,
                reader.words(written.text, scope, [*at, "text"]),
            )
            if written.changes or written.choose or written.do or written.then:
                jump = stepping.only_if(_came_to(named))
                outcome.in_words = stepping.read(written.changes, [*at, "changes"])
                if written.choose:
                    self._ask([self.asks[choice_key(label)]], stepping)
                outcome.in_words += stepping.read(written.do, [*at, "do"])
                outcome.in_words += stepping.read(
                    written.then and f'then "{written.then}"', [*at, "then"]
                )
                stepping.land(jump)

    def _read_roll(self, stepping: StepReader) -> None:
        scope, asks = self.scope, self.move.routine.asks.values()
        for key in roll_text.names_in(self.roll):
            if key in self.asks or self._is_taken(key):
                self.reader.fault(
                    self.roll_at, f"The name {quoted(key)} is named already. Choose another.", key
                )
                return
        with self.reader.noting_faults(self.roll_at, self.roll_as_written):
            roll = self.move.roll = compiling.roll(self.roll, scope)
            order = ("player", "gm", "opponent")
            spends = [ask for ask in asks if ask.is_after]
            roll.spends = sorted(
                spends, key=lambda ask: order.index(ask.who) if ask.who in order else len(order)
            )
            for ask in spends:
                self._learn(self.asks[ask.key])
            fix = "To roll later, put the step roll in the move’s “do”."
            early = roll.live.keys() - stepping.named
            self._require_known(early, self.roll_at, "the dice are rolled", fix)
            roll.in_words = " ".join(self.written.in_words.split()).rstrip(".") or "\n".join(
                in_words(line, scope) for line in re.split("[;\n]", self.roll_as_written)
            )
            names = [step.name.casefold() for step in roll.notation.steps if step.does == "roll"]
            if any(name.startswith(THEIR) for name in names):
                roll.throwers[THEIR] = scope.holders("!opponent")
            if self.reader.source.language > 1 and any(name.startswith(THE_GMS) for name in names):
                roll.throwers[THE_GMS] = scope.holders("!gm")
            for key in (ask.key for ask in asks if scope.names[ask.key].members == "holders"):
                roll.throwers[f"{key}_"] = scope.holders(key)
            stepping.steps.append(roll)


def _grouped(asks: list[AskReader]) -> Iterator[list[AskReader]]:
    """Yield the asks that can share a form."""
    group: list[AskReader] = []
    for reading in asks:
        if group and not _can_join(reading, group):
            yield group
            group = []
        is_read = any(earlier.ask.key in reading.when_turns_on for earlier in group)
        reading.ask.reads_own_form = is_read and reading.ask.who != "anyone"
        group.append(reading)
    if group:
        yield group


def _can_join(reading: AskReader, group: list[AskReader]) -> bool:
    """It must be of their role, and wait for no answer of theirs, nor for any of their steps."""
    changed = changed_by("\n".join(text for one in group for text in one.steps_written))
    return (
        (reading.written.who, reading.written.sealed)
        == (group[0].written.who, group[0].written.sealed)
        and reading.offers_turn_on.isdisjoint(one.ask.key for one in group)
        and changed.isdisjoint(
            reading.offers_turn_on | reading.when_turns_on | reading.cost_turns_on
        )
    )


def _came_to(label: str) -> Getter:
    labels = (label,)
    return lambda frame: frame.names.get(OUTCOME) == labels
