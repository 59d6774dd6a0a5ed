"""Turns what a machine does into events, with the lines of the story."""

from typing import Any

from stakes.rulebook.playing import changes
from stakes.rulebook.playing.events import InMove, LimitReached, Revealed, Settled, Spent, Told
from stakes.rulebook.playing.state import Attempt, State
from stakes.rulebook.running.book import MoveRule, Outcome, RandomTable, Routine, Template
from stakes.rulebook.running.machine import Listener
from stakes.rulebook.running.parts import Flag, Rating, Things, signed
from stakes.rulebook.running.places import placed
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.rolls import OUTCOME, SCREEN, THE_GMS, THEIR, Roll
from stakes.rulebook.running.secrecy import joined, keeper_at, keeper_of_name, watched
from stakes.rulebook.running.world import GM, OPEN, TABLE, Frame, Holder, World
from stakes.rules import EVERYONE, THE_GM, Audience, Dice, Line, listed, replace

_NOBODY = (0,)
"""A result that is good for no seat is shown in no colour."""


def spent_in(frame: Frame) -> list[tuple[str, Ask]]:
    """Return each spend that was taken in a move that has ended, after its label."""
    move = frame.routine.move
    spends = move.spends if move and frame.routine is move.routine else ()
    return [(label, ask) for label, ask, option in spends if _is_taken(ask, option, frame)]


def _is_taken(ask: Ask, option: str, frame: Frame) -> bool:
    return (
        option in frame.names.get(ask.labels_key, ()) if option else bool(frame.names.get(ask.key))
    )


def spelt(world: World, number: int, place: str) -> str:
    """Return the number of something on offer as its sheet writes it, or nothing if it has none."""
    holder, slot = world.place_of(place) or (None, "") if place else (None, "")
    part = holder and holder.kind.part_at(slot)
    if isinstance(part, Rating | Things):
        return part.scale.spelt(number)
    return signed(number) if part and not isinstance(part, Flag) else ""


def opening(move: MoveRule, frame: Frame, what: str = "") -> Line:
    actor = f"{frame.actor.name}: " if frame.actor.id > 0 else ""
    word = "with" if move.against == "friends" else "against"
    against = f", {word} {frame.target.name}" if frame.target and move.against else ""
    return Line(f"{actor}{move.label}{against}", what, "opening", who=frame.actor.name, stake=what)


class Story(Listener):
    def __init__(self, state: State, world: World, attempt: Attempt) -> None:
        self._state, self._world, self._attempt = state, world, attempt
        self._events: list[InMove] = []
        self._told_to = 0
        """The place in the world's journal."""
        self._choices: dict[tuple[Holder, Audience, bool], list[str]] = {}
        self._is_the_gist = False
        """Whether those choices are most of what the move comes to, so are never folded away."""
        self._dice: tuple[Dice, ...] = ()
        self._untold: list[tuple[int, Frame, MoveRule, Outcome | None]] = []
        """Results whose words wait for their changes, so as to show the values that those leave."""
        self.so_far: Line | None = None
        self.open_answers: dict[Holder, list[str]] = {}

    def events(self, is_over: bool) -> list[InMove]:
        """Return all that has happened. The move's card folds only if it is over."""
        self._catch_up()
        while self._untold:
            self._word_the_result(*self._untold.pop())
        if not is_over:
            return [
                _with(event, partial=True) if _is_a_result(event) else event
                for event in self._events
            ]
        if self._attempt.number and not any(map(_is_a_result, self._events)):
            public = [
                n
                for n, event in enumerate(self._events)
                if event.line and event.heard_by is EVERYONE
            ]
            if not public:
                self._add(Told(line=Line("Done.", closes=True)))
            for place in public[-1:]:
                self._events[place] = _with(self._events[place], closes=True)
        return self._events

    def name_of(self, holder: Holder) -> str:
        """Return a character's name, or else that of the seat that answers for the holder."""
        return (
            holder.name
            if holder.id > 0
            else self._state.seats[self._state.seat_of(holder.id, self._attempt)].name
        )

    def began(self, frame: Frame) -> None:
        assert frame.routine.move
        if frame.routine.move.roll:
            self._add(Told(line=replace(opening(frame.routine.move, frame), tone="note")))

    def chose(self, ask: Ask, frame: Frame, number: int, labels: tuple[str, ...]) -> None:
        if not (words := self._answer_in_words(ask, frame, number, labels)):
            return
        if ask.is_for_many and ask.who != "anyone" and not (ask.is_sealed or ask.is_secret):
            self.open_answers.setdefault(frame.own, []).append(words)  # it was told as it was given
            return
        if not self._choices:
            self._catch_up()
        move = frame.routine.move
        if move and move.label == self._attempt.move and not move.roll:
            self._is_the_gist |= ask.is_sealed or bool(ask.options and ask.shows_label)
        self._is_the_gist |= ask.kind == "words"
        audience = self._audience_of_a_choice(ask, frame, labels)
        self._choices.setdefault((frame.own, audience, ask.is_sealed), []).append(words)

    def rolled(self, roll: Roll, frame: Frame, is_final: bool) -> None:
        if frame.lacks_secrets:
            return
        dice = tuple(self._named(die, roll, frame) for die in roll.dice(frame))
        seen_by = changes.kept_by(self._state, screen := frame.names.get(SCREEN, OPEN))
        if not is_final:
            so_far = f"So far: {result_in_full(roll, frame)}."
            self.so_far = Line(so_far, dice=() if screen else dice, interim=True)
        elif frame.routine.move and roll is frame.routine.move.roll:
            self._dice = () if screen else dice
            if screen:
                line = Line("That was thrown behind the screen.", dice=dice)
                self._add(Told(line=line, heard_by=seen_by))
        else:
            what = "" if "(" in roll.in_words else f" {roll.in_words}"
            result = f": {result_of(roll, frame)}"
            if roll.is_a_condition:
                what, result = what and f" to see if{what}", ": no" if result == ": 0" else ": yes"
            elif keeper_of_name(frame, roll.result_key) not in (OPEN, screen):
                result = ""
            line = Line(f"{self.name_of(frame.actor)} rolls{what}{result}.", dice=dice)
            self._add(Told(line=line, heard_by=seen_by))

    def settled(self, move: MoveRule, frame: Frame, outcome: Outcome | None) -> None:
        label = result_of(move.roll, frame) if move.roll else ""
        result = outcome.result if outcome else "mixed"
        told = result_in_full(move.roll, frame) if move.roll else ""
        line = Line(f"{told[:1].upper()}{told[1:]}." if told else "", dice=self._dice)
        settled = Settled(
            line=replace(line, **self._colour(frame, result)) if told or move.text.pieces else None,
            move=move.label,
            outcome=label,
            result=result,
            by_a_player=frame.actor.is_a_players,
        )
        self._add(settled)
        self._dice = ()
        self._untold.append((len(self._events) - 1, frame, move, outcome))
        for text in (outcome.text, move.text) if outcome else (move.text,):
            self._confide(text, frame)

    def also(self, move: MoveRule, frame: Frame, side_result: Outcome) -> None:
        words = side_result.text.filled(frame)
        self._add(
            Told(
                line=Line(
                    f"{side_result.label}.", words, gist=f"{side_result.label}. {words}".strip()
                )
            )
        )
        self._confide(side_result.text, frame)

    def said(self, frame: Frame, words: str, is_secret: bool) -> None:
        audience = changes.heard_by(self._state, frame.actor, "owner") if is_secret else EVERYONE
        self._add(Told(line=Line(words, lasting=True), heard_by=audience))

    def drew(self, table: RandomTable, frame: Frame, text: Template) -> None:
        audience = changes.heard_by(self._state, frame.actor, table.seen_by)
        line = Line(f"{table.label}: {text.filled(frame)}", lasting=True)
        self._add(Told(line=line, heard_by=audience))
        self._confide(text, frame)

    def set_off(self, routine: Routine, frame: Frame) -> None:
        words, actor = routine.text.filled(frame), frame.actor
        # It is too weighty to be folded away with the rest of the move.
        gist = f"{actor.name}: {words}"
        line = Line(f"{actor.name}:", words, "business", who=actor.name, gist=gist, lasting=True)
        key = routine.tally_key.rpartition("_")[0].rpartition("_")[0]
        audience = changes.audience_of(self._state, actor, key)
        self._add(
            LimitReached(
                line=line if words else None,
                heard_by=audience,
                trigger=routine.tally_key,
                by_a_player=actor.is_a_players,
            )
        )
        self._confide(routine.text, frame)

    def ended(self, frame: Frame) -> None:
        if self._untold and self._untold[-1][1] is frame:
            self._word_the_result(*self._untold.pop())
        spent = tuple(label for label, ask in spent_in(frame) if not ask.is_secret)
        if spent and frame.routine.move and frame.actor.is_a_players:
            self._add(Spent(move=frame.routine.move.label, spent=spent))

    def _add(self, event: InMove) -> None:
        self._catch_up()
        self._events.append(replace(event, conflict=self._attempt.number))

    def _confide(self, text: Template, frame: Frame) -> None:
        if text.for_the_gm and self._state.has_a_gm:
            self._add(Told(line=Line(text.for_the_gm.filled(frame), lasting=True), heard_by=THE_GM))

    def _catch_up(self) -> None:
        number = self._attempt.number
        for (holder, audience, is_sealed), words in self._choices.items():
            line = Line(
                f"{self.name_of(holder)} chooses {listed(words)}.", lasting=self._is_the_gist
            )
            self._events.append(
                (Revealed if is_sealed else Told)(conflict=number, line=line, heard_by=audience)
            )
        self._choices, self._is_the_gist = {}, False
        if self._told_to < len(self._world.journal):
            changed = changes.differences(self._world, self._told_to)
            self._events += changes.events_of(self._state, changed, number)
            self._told_to = len(self._world.journal)

    def _word_the_result(
        self, place: int, frame: Frame, move: MoveRule, outcome: Outcome | None
    ) -> None:
        if line := self._events[place].line:
            words = (
                f"{outcome.text.filled(frame) if outcome else ''} {move.text.filled(frame)}".strip()
            )
            whose = [frame.actor.name] * (frame.actor.id not in (self._attempt.actor, GM, TABLE))
            lead = ", ".join(whose + [move.label] * (move.label != self._attempt.move))
            gist = f"{lead + ':' if lead and line.text else ''} {line.text} {words}".strip()
            label = f"{outcome.label}." if outcome and not outcome.text.pieces else ""
            line = replace(line, sentence=f"{label} {words}".strip())
            line = replace(line, quote=words, gist=gist) if line.text else replace(line, text=words)
            self._events[place] = replace(self._events[place], line=line)

    def _answer_in_words(self, ask: Ask, frame: Frame, number: int, labels: tuple[str, ...]) -> str:
        if ask.kind == "flag" or (ask.is_after and not labels):
            return ask.label if number else f"not to {ask.label}" if ask.is_sealed else ""
        if ask.kind == "number":
            is_news = number or ask.is_for_many or (ask.usual(frame) and not ask.cost)
            return f"{ask.label} {signed(number)}" if is_news else ""
        if ask.kind == "words":
            return f"{ask.label}: “{labels[0]}”"
        offers = ask.offers(frame)
        places = [offers[label][1] for label in labels if label in offers]
        rated = spelt(self._world, number, places[0]) if len(places) == 1 else ""
        if rated and not (ask.is_after or ask.is_for_many):
            return f"{labels[0]} {rated}"
        if ask.is_an_outcomes:
            return listed(labels)
        return f"{ask.label}: {listed(labels)} {rated}".strip()

    def _audience_of_a_choice(self, ask: Ask, frame: Frame, labels: tuple[str, ...]) -> Audience:
        """A choice is as secret as what is chosen, unless it was sealed so as to be shown."""
        offers = ask.offers(frame) if ask.offers_secrets else {}
        refs = (offers[label][1] for label in labels if label in offers)
        keeper = joined(*map(keeper_at, placed(frame, filter(None, refs))))
        if keeper == GM or (keeper and not ask.is_sealed):
            return changes.kept_by(self._state, keeper)
        return changes.heard_by(self._state, frame.own, "owner") if ask.is_secret else EVERYONE

    def _named(self, dice: Dice, roll: Roll, frame: Frame) -> Dice:
        name = dice.who.removeprefix(THEIR).removeprefix(THE_GMS).replace("_", " ")
        return replace(
            dice, who=f"{roll.thrower_of(dice.who, frame).name}: {name}" if roll.throwers else name
        )

    def _colour(self, frame: Frame, result: str) -> dict[str, Any]:
        if result == "mixed":
            return {"tone": "win", "good_for": _NOBODY}
        if not frame.target:
            return {"tone": result}
        seats = [
            (self._state.seat_of(holder.id, self._attempt),)
            for holder in (frame.actor, frame.target)
        ]
        good_for, bad_for = seats if result == "win" else reversed(seats)
        return {"tone": result, "good_for": good_for, "bad_for": bad_for}


def _is_a_result(event: InMove) -> bool:
    return event.line is not None and event.line.is_result


def _with(event: InMove, **changes: bool) -> InMove:
    return replace(event, line=replace(event.line, **changes)) if event.line else event


def result_of(roll: Roll, frame: Frame) -> str:
    """Return a roll's outcome as it stands, or else its number."""
    return frame.names[OUTCOME][0] if roll.outcomes else str(frame.names.get(roll.result_key, 0))


def result_in_full(roll: Roll, frame: Frame) -> str:
    """Return a roll's result with the totals that its move shows."""
    move = frame.routine.move
    if frame.lacks_secrets and not roll.outcomes:
        return "as it was rolled"
    totals, keeper = watched(move.shows.filled, frame) if move and roll is move.roll else ("", OPEN)
    is_untold = keeper and move and (move.shows_unasked or frame.lacks_secrets)
    return result_of(roll, frame) + (f" ({totals})" if totals and not is_untold else "")
