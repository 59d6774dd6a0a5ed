"""One attempt's machine, taken up from the state and run as far as the seats' inputs allow."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from stakes.rulebook.playing import changes
from stakes.rulebook.playing.saving import restore, saved
from stakes.rulebook.playing.state import (
    Attempt,
    Input,
    Paid,
    Secrets,
    State,
    WantedDice,
)
from stakes.rulebook.playing.story import Story, result_of
from stakes.rulebook.running.asking import INVITED, Form
from stakes.rulebook.running.machine import Machine, Waiting, Wanted
from stakes.rulebook.running.offers import Offers
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.rolls import Roll
from stakes.rulebook.running.world import GM, OPEN, Frame, Holder, World, id_of
from stakes.rules import Refusal, SeatId, replace


class Question(NamedTuple):
    """What a machine is waiting to be told."""

    frame: Frame
    holders: list[Holder]
    asks: Sequence[Ask]
    form: Form | None = None
    roll: Roll | None = None
    """With this, its asks are what can be spent after the roll."""


class Resumed:
    """The `Players` of a machine at a table, who have given these inputs and nothing more."""

    follows_routine = False

    def __init__(
        self,
        state: State,
        attempt: Attempt,
        inputs: Sequence[Input] = (),
        world: World | None = None,
    ) -> None:
        self.state, self.attempt = state, attempt
        self.world = world or state.world()
        self.story = Story(state, self.world, attempt)
        self.machine = Machine(self.world, self, self.story)
        self.question: Question | None = None
        self.wanted: WantedDice | None = None
        self.screened: WantedDice | None = None
        """The dice that are wanted, if they are thrown behind a screen."""
        self.inputs_taken = 0
        self.answering: int | None = None
        """Whose answer is being read."""
        self._inputs, self._answers = list(inputs), dict[int, dict[str, Any]]()
        self.others_have_answered = any(one.holder != attempt.actor for one in inputs)
        seats = (state.seats[state.seat_of(one.holder, attempt)] for one in inputs)
        self._has_paused = self.others_have_answered and not any(
            seat.bot or state.arrangements.standing.get(seat.id) for seat in seats
        )
        """Whether volunteers have had their time, while a person answered."""
        restore(self.machine, attempt, state.secrets.get(attempt.number, Secrets()))
        self._meant_for = self.machine.frames[-1] if self.machine.frames else None

    def run(self) -> None:
        """Go on until it ends or must wait. Raise a `Refusal` of an input, or `Stuck`."""
        for volunteer in [one for one in self._inputs if one.volunteers]:
            self._inputs.remove(volunteer)
            self._take_up(volunteer)
        try:
            self.machine.run()
        except Waiting:
            return

    def invitations(self, seat: SeatId | None = None) -> Iterator[tuple[Frame, Ask, Holder]]:
        """Yield what each volunteer could do now, or only those whom one seat answers for."""

        def is_wanted(holder: Holder) -> bool:
            return seat is None or self.state.seat_of(holder.id, self.attempt) == seat

        for frame in self.machine.frames:
            move = frame.routine.move
            asks = [
                frame.routine.asks[key]
                for key in frame.names.get(INVITED, ())
                if not frame.routine.shares_names
            ]
            if move and move.roll and self.attempt.outcome and frame is self._meant_for:
                asks += [ask for ask in move.roll.spends if ask.who == "anyone"]
            for ask in asks:
                yield from ((frame, ask, one) for one in ask.volunteers(frame, among=is_wanted))

    def paid(self) -> tuple[list[Paid], list[Paid]]:
        """Return what has been changed here, as everyone may know it and as they may not."""
        parted: tuple[list[Paid], list[Paid]] = [], []
        first = {(holder, slot): was for holder, slot, was in reversed(self.world.journal)}
        for holder, slot, was, now in changes.differences(self.world, 0):
            by = now - was if isinstance(now, int) and isinstance(was, int) else 0
            is_secret = changes.audience_of(self.state, holder, slot) is not None
            parted[is_secret].append(
                Paid(holder.id, slot, first[holder, slot], holder.now.get(slot), by)
            )
        return parted

    def begin(self, form: Form, frame: Frame, holders: Sequence[Holder]) -> bool:
        self._answers = {}
        if frame is self._meant_for and (self._inputs or self._crowd_is_done):
            self._answers = {one.holder: one.answers for one in self._inputs}
            return self._taken()
        own, asked = frame.own, []
        for holder in holders:
            frame.own = holder
            if any(ask.is_open(frame) for ask in form.asks):
                asked.append(holder)
        frame.own = own
        invited = (frame.routine.asks[key] for key in frame.names.get(INVITED, ()))
        was_waiting = frame is self._meant_for and self.attempt.waits_for and not self.inputs_taken
        is_worth_a_pause = was_waiting or (
            not self._has_paused and any(ask.volunteers(frame, 1) for ask in invited)
        )
        if not asked and form.is_the_players and is_worth_a_pause:
            asked = [frame.actor]
        if asked:
            self.question = Question(frame, asked, form.asks, form)
            raise Waiting
        return True

    def answer(self, ask: Ask, frame: Frame, offers: Offers) -> Any:
        self.answering = frame.own.id
        return self._answers.get(frame.own.id, {}).get(ask.key)

    def volunteers(self, machine: Machine, ask: Ask, frame: Frame) -> None:
        """Leave it to them: each takes it up with a move of their own."""
        self._has_paused = False

    def considers(self, ask: Ask) -> bool:
        return True

    def spend(self, roll: Roll, frame: Frame, asks: Sequence[Ask]) -> tuple[Ask, Any] | None:
        given = next((one for one in self._inputs if one.spend is not None), None)
        if given is None or given.holder != frame.own.id:
            self.question = Question(frame, [frame.own], asks, roll=roll)
            raise Waiting
        self._taken()
        ask = next((ask for ask in asks if ask.key == given.spend), None)
        return (ask, given.answers.get(ask.key)) if ask else None

    def throw(self, thrower: Holder, wanted: Wanted) -> Sequence[int]:
        faces = wanted.faces
        if given := next((one for one in self._inputs if len(one.faces) == wanted.number), None):
            self._taken()
            return [faces[min(face, len(faces)) - 1] for face in given.faces]
        own = () if isinstance(faces, range) or faces == (-1, 0, 1) else tuple(faces)
        is_secret = wanted.keeper != OPEN
        # Secret dice are thrown by whoever may see them, if there is such a one.
        is_theirs = is_secret and (wanted.keeper != GM or self.state.has_a_gm)
        holder = wanted.keeper if is_theirs else thrower.id
        self.wanted = WantedDice(holder, wanted.number, len(faces), faces[0], own, is_secret)
        if is_secret:
            self.screened, self.wanted = self.wanted, WantedDice(self.wanted.holder, 0, 0)
        raise Waiting

    @property
    def _crowd_is_done(self) -> bool:
        return (
            self.attempt.is_for_many
            and not self.state.awaited(self.attempt)
            and not self.inputs_taken
        )

    def _taken(self) -> bool:
        self._inputs, self.inputs_taken = [], self.inputs_taken + 1
        return True

    def _take_up(self, volunteer: Input) -> None:
        for frame, ask, holder in [*self.invitations()]:
            if (ask.key, holder.id) == (volunteer.volunteers, volunteer.holder):
                frame.own, answer = holder, volunteer.answers.get(ask.key)
                depth = len(self.machine.frames)
                if ask.is_after and frame.routine.move and frame.routine.move.roll:
                    frame.routine.move.roll.spend(self.machine, frame, ask, answer)
                    self.inputs_taken += 1
                else:
                    ask.take(self.machine, frame, 1 if ask.kind == "flag" else answer)
                frame.own = frame.actor
                self.machine.put_in_order(depth)
                return
        raise Refusal("not_asked", "It is too late for that, or it cannot be paid for. Look again.")

    def as_it_stands(self) -> Attempt:
        """Return the attempt as it is now left waiting."""
        attempt, question = self.attempt, self.question
        is_the_same = (
            not self.inputs_taken and question and len(self.machine.frames) == len(attempt.frames)
        )
        is_rolled = attempt.is_rolled or self.wanted is not None
        has_a_roll = bool((move := self.world.book.moves.get(attempt.move)) and move.roll)
        return replace(
            attempt,
            frames=saved(self.machine.frames).frames,
            step=attempt.step + self.inputs_taken,
            waits_for=tuple(holder.id for holder in question.holders) if question else (),
            answered=attempt.answered if is_the_same else (),
            is_for_many=bool(question and question.form and question.form.is_for_many),
            wanted=self.wanted,
            outcome=result_of(question.roll, question.frame) if question and question.roll else "",
            can_be_dropped=attempt.can_be_dropped
            and not is_rolled
            and (has_a_roll or not self.others_have_answered),
            is_rolled=is_rolled,
            further=tuple(
                (move.label, actor.id, id_of(target))
                for move, actor, target in self.machine.further
            ),
            paid=()
            if attempt.is_rolled and self.inputs_taken
            else (*attempt.paid, *self.paid()[0]),
        )
