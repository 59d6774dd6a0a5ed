"""Answering in a move, spending after its roll, volunteering in another's, or calling one off."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from stakes.rulebook.playing import driving, forms
from stakes.rulebook.playing.events import Given, HasAnswered
from stakes.rulebook.playing.forecast import forecast
from stakes.rulebook.playing.making import answers_to, audience_for, require_legal
from stakes.rulebook.playing.resuming import Question, Resumed
from stakes.rulebook.playing.state import Attempt, Input, State
from stakes.rulebook.playing.story import result_in_full
from stakes.rulebook.running.asking import INVITED, Form, Invite
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.rolls import OUTCOME, Roll
from stakes.rulebook.running.secrecy import keeper_of_name
from stakes.rulebook.running.world import FUEL, Frame, Holder
from stakes.rules import (
    Events,
    Field,
    Forbidden,
    Line,
    Move,
    Name,
    Preview,
    Prompt,
    Refusal,
    Seat,
    find,
    listed,
    match,
    replace,
    thread_of,
)

_MOST_BUTTONS = 6
_NOT_ASKED = "No such move is waiting for that from you. Look again."


def question_of(state: State, attempt: Attempt) -> Question | None:
    """Return what a move is waiting to be told, as a seat that knows this state finds it."""
    with suppress(Refusal):
        (resumed := Resumed(state, replace(attempt, is_for_many=False))).run()
        resumed.world.fuel = FUEL
        return resumed.question
    return None


def asked_of(
    state: State, seat: Seat, answered_too: bool = False
) -> Iterator[tuple[Attempt, Question, Holder]]:
    """Yield each question that waits on a seat, with `frame.own` as the one who is asked."""
    for attempt in state.attempts.values():
        holders = (
            attempt.waits_for
            if answered_too
            else [one for one in attempt.waits_for if one not in attempt.answered]
        )
        own = [holder for holder in holders if state.seat_of(holder, attempt) == seat.id]
        if own and (question := question_of(state, attempt)):
            for holder in filter(None, map(question.frame.world.holders.get, own)):
                question.frame.own = holder
                yield attempt, question, holder


class InAttempt(Move[State], kw_only=True):
    conflict: int | None = None
    step: str | None = None
    """The page sends this, so that an answer meant for one question never lands on the next."""
    who: Name | None = None
    """Which of the seat's characters answers, if several are asked."""

    @classmethod
    def asking(
        cls, attempt: Attempt, question: Question, label: str, *fields: Field, **more: Any
    ) -> Prompt:
        frame = question.frame
        move = frame.routine.move.label if frame.routine.move else attempt.move
        about = f"{frame.actor.name}: {move}" if frame.actor.id > 0 else move
        if frame.own is not frame.actor and (chosen := _chosen_so_far(frame)):
            about += f" ({chosen})"
            more["quote"] = more.get("quote") or attempt.what
        about += f". So far: {result_in_full(question.roll, frame)}" if question.roll else ""
        given: dict[str, Any] = {"conflict": attempt.number, "step": str(attempt.step)}
        if attempt.is_for_many and frame.own.id > 0:
            about, given["who"] = f"{about}, for {frame.own.name}", frame.own.name
        prompt = cls.ask(label, "now", fields=fields, about=about, **more)
        return replace(prompt, thread=thread_of(attempt.number), given=given)

    def meant(self, state: State, seat: Seat, is_a_spend: bool) -> tuple[Attempt, Question, Holder]:
        for answered_too in (False, True):
            for attempt, question, holder in asked_of(state, seat, answered_too):
                fits = self.conflict in (None, attempt.number) and self.step in (
                    None,
                    str(attempt.step),
                )
                may_answer = not answered_too or (question.form and question.form.is_sealed)
                if (
                    fits
                    and may_answer
                    and is_a_spend == bool(question.roll)
                    and (not self.who or match(self.who, [holder.name]))
                ):
                    return attempt, question, holder
        raise Refusal("not_asked", _NOT_ASKED)


class Answer(InAttempt, tag="answer"):
    """Answer what a move asks of you. Whatever is left out of `choices` is as usual."""

    choices: dict[str, Any] = {}

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for attempt, question, _ in asked_of(state, seat):
            if question.form:
                try:
                    yield from [*cls._prompts(attempt, question, question.form)]
                except Refusal:  # its form is too much work to make, and the move must not stick
                    yield cls.asking(attempt, question, "Give the usual answer", default=True)

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if any(attempt.answered for attempt in state.attempts.values()):
            for attempt, question, holder in asked_of(state, seat, answered_too=True):
                if holder.id in attempt.answered and question.form and question.form.is_sealed:
                    changing = cls.asking(
                        attempt,
                        question,
                        "Change my answer",
                        forms.group_of(question.asks, question.frame),
                    )
                    yield replace(changing, place="thread")

    @classmethod
    def _prompts(cls, attempt: Attempt, question: Question, form: Form) -> Iterator[Prompt]:
        frame, move = question.frame, question.frame.routine.move
        is_optional = _may_pass(attempt)
        usual = {"default": not is_optional, "fallback": "the usual answer"}
        open_asks = [ask for ask in form.asks if ask.is_open(frame)]
        own, rolls = frame.own, _leads_to_the_roll(frame)
        frame.own = own
        if len(open_asks) == 1 and not rolls and (buttons := [*_buttons(open_asks[0], frame)]):
            ask = open_asks[0]
            for answer, label, note, blocked, is_usual in buttons:
                prompt = cls.asking(
                    attempt,
                    question,
                    label,
                    note=note,
                    blocked=blocked,
                    quote=ask.about or ("" if ask.is_an_outcomes else ask.question or ask.label),
                )
                yield replace(prompt, default=is_usual and not is_optional).giving(
                    choices={ask.key: answer}
                )
            return
        group = forms.group_of(form.asks, frame, move.about[:600] if move and form.is_first else "")
        label = "Roll" if rolls else "Seal my answer" if form.is_sealed else "Go on"
        yield cls.asking(
            attempt,
            question,
            label,
            *[group] * bool(group.fields or group.hint),
            previewed=bool(move and move.roll and OUTCOME not in frame.names),
            **usual,
        )

    def events(self, state: State, seat: Seat) -> Events:
        attempt, question, holder = self.meant(state, seat, is_a_spend=False)
        given = Input(holder.id, answers_to(question.asks, self.choices))
        story = require_legal(state, attempt, given).story
        answer = Given(
            conflict=attempt.number, heard_by=audience_for(question.asks, state, seat), input=given
        )
        if not attempt.is_for_many or holder.id in attempt.answered:
            return [answer]
        name, own = story.name_of(holder), story.open_answers.get(holder)
        line = Line(
            f"{name} chooses {listed(own)}." if own else f"{name} has answered.", interim=not own
        )
        return [HasAnswered(conflict=attempt.number, line=line, holder=holder.id), answer]

    def preview(self, state: State, seat: Seat) -> Preview:
        attempt, question, holder = self.meant(state, seat, is_a_spend=False)
        given = Input(holder.id, answers_to(question.asks, self.choices))
        return forecast(state, seat, attempt, given)


def _chosen_so_far(frame: Frame) -> str:
    """Return what the move's player has openly chosen, which bears on what others answer."""
    asks = (ask for ask in frame.routine.asks.values() if ask.who == "player")
    chosen = (
        frame.names.get(ask.labels_key, ())
        for ask in asks
        if not (ask.is_given or ask.is_after or keeper_of_name(frame, ask.key))
    )
    return ", ".join(label for labels in chosen for label in labels)[:120]


def _leads_to_the_roll(frame: Frame) -> bool:
    """Return whether nothing more is to be asked before the move's roll."""
    for step in frame.routine.steps[frame.at + 1 :]:
        if isinstance(step, Form) and any(ask.applies(frame) for ask in step.asks):
            return False
        if isinstance(step, Invite) and step.ask.volunteers(frame, 1):
            return False
        if isinstance(step, Roll):
            return frame.routine.move is not None and step is frame.routine.move.roll
    return False


def _buttons(ask: Ask, frame: Frame) -> Iterator[tuple[Any, str, str, str, bool]]:
    """Yield each answer that can be one tap, its label, note and hindrance, and if it is usual."""
    if ask.kind == "flag":
        usual = bool(ask.usual(frame))
        yield True, ask.label, forms.price_of(ask.cost, frame).strip("()"), "", usual
        yield False, "No", "", "", not usual
    elif (
        ask.kind == "choice"
        and ask.several == 1
        and len(offers := ask.offers(frame)) <= _MOST_BUTTONS
    ):
        usual_label, price = ask.usual_offer(frame, offers), forms.same_price(ask, frame)
        for label, offer in offers.items():
            blocked = ask.why_not(frame, label, offer)
            yield (
                label,
                label,
                "" if blocked else f"{forms.note_on(ask, frame, label, offer)} {price}".strip(),
                blocked,
                label == usual_label,
            )
        if ask.is_optional:
            yield "", "No", "", "", usual_label is None


class Spend(InAttempt, tag="spend"):
    """After the roll, take one of what is on offer. With no `name`, let the roll stand."""

    name: Name | None = None
    choice: Name | None = None
    """What it is spent on, if it has options."""

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for attempt, question, _ in asked_of(state, seat):
            if question.roll:
                yield cls.asking(attempt, question, "Let it stand", default=True)
                with suppress(Refusal):
                    for ask in question.asks:
                        fields, note = _spend_form(ask, question.frame, question.roll)
                        prompt = cls.asking(attempt, question, ask.label, *fields, note=note)
                        yield replace(prompt, place="start" if fields else "now").giving(
                            name=ask.label
                        )

    def events(self, state: State, seat: Seat) -> Events:
        attempt, question, holder = self.meant(state, seat, is_a_spend=True)
        asks = {ask.label: ask for ask in question.asks}
        ask = None if self.name is None else asks[find(self.name, asks, "on offer now")]
        given = Input(
            holder.id, {ask.key: self.choice} if ask and self.choice else {}, ask.key if ask else ""
        )
        require_legal(state, attempt, given)
        return [
            Given(
                conflict=attempt.number,
                heard_by=audience_for([ask] if ask else [], state, seat),
                input=given,
            )
        ]


def _spend_form(ask: Ask, frame: Frame, roll: Roll | None) -> tuple[list[Field], str]:
    """Return the fields of a spend or of a volunteer's offer, and what it costs and would make."""
    fields = (
        [replace(forms.field_of(ask, frame), name="choice", hint="", value=None)]
        if ask.kind != "flag" and not (ask.is_after and ask.kind == "number")
        else []
    )
    becomes = ""
    if roll and ask.key in roll.live and (after := roll.after_one_more(frame, ask)):
        is_the_same = roll.outcomes and after.names[OUTCOME] == frame.names[OUTCOME]
        becomes = f"{'Still' if is_the_same else 'Makes it'} {result_in_full(roll, after)}."
    price = (
        forms.same_price(ask, frame) if ask.kind == "choice" else forms.price_of(ask.cost, frame)
    )
    return fields, " ".join(filter(None, (ask.about, becomes, price)))


class Volunteer(Move[State], tag="volunteer"):
    """Take up what another's move leaves open to anyone, such as helping. Nobody waits for it."""

    name: Name
    conflict: int | None = None
    who: Name | None = None
    choice: Name | int | None = None
    times: int | None = None
    """How often it had been taken when the sender looked, so that a second tap is refused."""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for attempt, frame, ask, holder, is_one_of_several in _invitations(state, seat):
            frame.own, move = holder, frame.routine.move
            fields, note = _spend_form(ask, frame, move.roll if move and ask.is_after else None)
            label = f"{ask.label} ({holder.name})" if is_one_of_several else ask.label
            prompt = cls.ask(
                label, "thread", fields=tuple(fields), note=note, thread=thread_of(attempt.number)
            )
            yield prompt.giving(
                conflict=attempt.number,
                name=ask.label,
                who=holder.name,
                **{"times": attempt.step} if ask.is_after else {},
            )

    def events(self, state: State, seat: Seat) -> Events:
        for attempt, _, ask, holder, _ in _invitations(state, seat):
            fits = self.conflict in (None, attempt.number) and self.times in (None, attempt.step)
            if (
                fits
                and match(self.name, [ask.label])
                and (not self.who or match(self.who, [holder.name]))
            ):
                given = Input(
                    holder.id,
                    {} if self.choice is None else {ask.key: self.choice},
                    volunteers=ask.key,
                )
                require_legal(state, attempt, given)
                return [
                    Given(
                        conflict=attempt.number,
                        heard_by=audience_for([ask], state, seat),
                        input=given,
                    )
                ]
        raise Refusal("not_asked", "It is too late for that, or it is not yours to do. Look again.")


def _invitations(state: State, seat: Seat) -> Iterator[tuple[Attempt, Frame, Ask, Holder, bool]]:
    for attempt in state.attempts.values():
        if attempt.waits_for and (
            attempt.outcome or any(INVITED in frame.names for frame in attempt.frames)
        ):
            with suppress(Refusal):
                own = [*Resumed(state, attempt).invitations(seat.id)]
                is_one_of_several = len({holder for _, _, holder in own}) > 1
                yield from ((attempt, *invitation, is_one_of_several) for invitation in own)


class Drop(Move[State], tag="cancel"):
    """Its player drops a move until the dice are called for, and the GM until it is settled."""

    while_paused = True
    conflict: int | None = None

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if any(map(_may_pass, state.attempts.values())):
            for attempt, question, _ in asked_of(state, seat):
                if _may_pass(attempt):
                    passing = InAttempt.asking(attempt, question, "Let it pass", default=True)
                    yield replace(passing, move="cancel", given={"conflict": attempt.number})

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for attempt in state.attempts.values():
            if cls._may(state, seat, attempt) and not _may_pass(attempt):
                yield cls.ask("Call it off", "thread", thread=thread_of(attempt.number)).giving(
                    conflict=attempt.number
                )

    def events(self, state: State, seat: Seat) -> Events:
        meant = [
            attempt
            for attempt in state.attempts.values()
            if self.conflict in (None, attempt.number)
        ]
        if not meant:
            raise Refusal("no_move", "No such move is open.")
        if not (own := [attempt for attempt in meant if self._may(state, seat, attempt)]):
            raise Forbidden("Only the GM can call off another’s move, or one that is being rolled.")
        return driving.called_off(
            state, own[0], "It is let pass." if _may_pass(own[0]) else "It is called off."
        )

    @staticmethod
    def _may(state: State, seat: Seat, attempt: Attempt) -> bool:
        return seat.is_gm or (
            attempt.can_be_dropped and state.seat_of(attempt.actor, attempt) == seat.id
        )


def _may_pass(attempt: Attempt) -> bool:
    """Return whether another move has led on to this one, which has yet to ask anything."""
    return bool(attempt.follows) and not attempt.step and attempt.frames[0].at == 0
