"""Making one of the rulebook's moves, answering in it, spending after its roll, or dropping it."""

from collections.abc import Iterator
from typing import Any

from stakes.rulebook.book.reading import ON_EVERY_FORM
from stakes.rulebook.book.schema import Ask, Role, key_of
from stakes.rulebook.cast.standing import Person
from stakes.rulebook.play import asking, forecast
from stakes.rulebook.play.changes import Ledger
from stakes.rulebook.play.events import Begun, lapsed, stepped
from stakes.rulebook.play.resolution import role_rolling
from stakes.rulebook.state import Attempt, State
from stakes.rules import (
    Candidates,
    Events,
    Field,
    Forbidden,
    Line,
    Malformed,
    Move,
    Name,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Text,
    find,
    replace,
    thread_of,
)
from stakes.rules.cast import ANYONE, OWN, character_field, entrances, read, target_field

_MAIN_BUTTONS, _MOST_DETAILED = 2, 12


def _unable(state: State, seat: Seat, it: Person) -> Refusal | None:
    if it.out:
        return Refusal("out", f"{it.name} is out of action.")
    if any(each.actor == it.name for each in state.attempts.values()):
        return Refusal("move_open", f"Finish or drop {it.name}’s move first.")
    return None


ACTORS: Candidates[State, Person] = OWN.unless(_unable)


class Make(Move[State], tag="attempt"):
    """Make one of the rulebook's moves. `choices` has `who`, `against`, `what` and its asks."""

    name: Name
    choices: dict[str, Any] = {}

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        actors = sorted(ACTORS.all(state, seat), key=lambda it: it.off_stage)
        moves = [label for label, it in state.book.moves.items() if it.alone]
        main = 0 if seat.is_gm else _MAIN_BUTTONS
        for place, label in enumerate(moves if actors else ()):
            rule, fields = state.book.moves[label], [character_field("who", "Who?", actors)]
            if rule.is_opposed:
                others = [it for it in ANYONE.all(state, seat) if not (it.out or [it] == actors)]
                others.sort(key=lambda it: it.npc == seat.is_gm)
                fields.append(target_field("against", "Against", others))
            fields += cls._asked(state, actors, label)
            fields.append(Field("what", "What do you do?", "text", most=20_000))
            shared = place >= main and len(moves) > main + 1
            if all(it.options for it in fields if it.kind == "choice"):
                group = Field("choices", "", "group", hint=rule.about, fields=tuple(fields))
                about = ("Make a move" if seat.is_gm else "Other moves") if shared else ""
                yield cls.ask(label, "play", group, about=about, previewed=True).giving(name=label)

    def events(self, state: State, seat: Seat) -> Events:
        label = find(self.name, state.book.moves, "a move of this game")
        rule, given = state.book.moves[label], {key_of(k[:200]): v for k, v in self.choices.items()}
        if not rule.alone:
            raise Refusal("only_follows", f"{label} only follows from another move.")
        own = OWN.all(state, seat)
        who = given.get("who") or (own[0].name if len(own) == 1 else None)
        if who is None or rule.is_opposed != bool(given.get("against")):
            against = "and “against” whom" if rule.is_opposed else "against nobody"
            raise Malformed(f"Say “who” makes this move, {against}.")
        people = [ACTORS.named(state, seat, str(who))]
        people += [ANYONE.named(state, seat, str(given["against"]))] if rule.is_opposed else []
        if people[1:] == people[:1]:
            raise Refusal("own_target", f"{people[0].name} needs someone else to be against.")
        attempt = Attempt(
            state.conflicts + 1, label, people[0].name, people[-1].name * rule.is_opposed
        )
        what = read(Text, given.get("what") or "")
        begun = [*entrances(state, *people), Begun(attempt.number, attempt, what)]
        for event in begun:
            state = event.apply(state)
        asked = {key: it for key, it in given.items() if key not in ON_EVERY_FORM}
        return [*begun, *asking.answered(state, attempt, "player", asked)]

    def preview(self, state: State, seat: Seat) -> Preview:
        return forecast.after(state, self.events(state, seat), state.conflicts + 1)

    @staticmethod
    def _asked(state: State, actors: list[Person], move: str) -> Iterator[Field]:
        """A choice has each actor's own options. The rest is as the first actor would be asked."""
        for label, ask in state.book.moves[move].turns[0][1].items():
            fields = {
                it.name: asking.field_for(
                    state.including(it), Attempt(0, move, it.name, it.name), label, ask
                )
                for it in actors[: _MOST_DETAILED if ask.among else 1]
            }
            first = fields[actors[0].name]
            if not actors[1:]:
                trial = state.including(actors[0]), Attempt(0, move, actors[0].name, actors[0].name)
                yield from [first] if not ask.cost or asking.affordable(*trial, label) else []
            elif ask.among:
                options = [
                    replace(it, when={"who": (name,)}, preset={} if it.value == own.value else None)
                    for name, own in fields.items()
                    for it in own.options
                ]
                rest = {"who": tuple(it.name for it in actors[_MOST_DETAILED:])}
                options += [replace(it, note="", when=rest) for it in first.options if rest["who"]]
                yield replace(first, options=tuple(options), value=None, required=False)
            else:
                yield first if ask.is_choice or ask.max is None else replace(first, most=ask.max)


def awaiting(state: State, seat: Seat) -> Iterator[tuple[Attempt, Role]]:
    for it in state.attempts.values():
        if it.waits_for not in ("", "dice") and state.seat_for(it, it.waits_for) == seat.id:
            yield it, it.waits_for


class InAttempt(Move[State], kw_only=True):
    conflict: int | None = None
    step: str | None = None
    """The page sends this, so that an answer meant for one question never lands on the next."""

    @classmethod
    def question(cls, attempt: Attempt, label: str, *fields: Field, **more: Any) -> Prompt:
        about = f"{attempt.actor}: {attempt.move}"
        about += f". So far: {attempt.outcome}" if attempt.outcome else ""
        prompt = cls.ask(label, "now", fields=fields, about=about, **more)
        given = {"conflict": attempt.number, "step": _step(attempt)}
        return replace(prompt, thread=thread_of(attempt.number), given=given)

    def meant(self, state: State, seat: Seat, rolled: bool) -> tuple[Attempt, Role]:
        for attempt, role in awaiting(state, seat):
            fits = self.conflict in (None, attempt.number) and self.step in (None, _step(attempt))
            if fits and rolled == (attempt.outcome is not None):
                return attempt, role
        raise Refusal("not_asked", "No such move is waiting for that from you. Look again.")


class Answer(InAttempt, tag="answer"):
    """Answer what a move asks of you. Whatever is left out of `choices` is as usual."""

    choices: dict[str, Any] = {}

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for attempt, role in awaiting(state, seat):
            if attempt.outcome is None:
                asks = asking.asked_now(state, attempt, role).items()
                fields = tuple(asking.field_for(state, attempt, *each) for each in asks)
                hint = "" if attempt.turn else state.rule_of(attempt).about
                group = Field("choices", "", "group", hint=hint, fields=fields)
                rolls = attempt.turn + 1 == len(state.rule_of(attempt).turns)
                label = "Roll" if rolls and state.rule_of(attempt).roll else "Go on"
                usual = {"default": attempt.turn > 0, "fallback": "the usual answer"}
                yield cls.question(attempt, label, group, previewed=True, **usual)

    def events(self, state: State, seat: Seat) -> Events:
        return asking.answered(state, *self.meant(state, seat, rolled=False), self.choices)

    def preview(self, state: State, seat: Seat) -> Preview:
        attempt, _ = self.meant(state, seat, rolled=False)
        return forecast.after(state, self.events(state, seat), attempt.number)


class Spend(InAttempt, tag="spend"):
    """After the roll, take one of what is on offer. With no `name`, let the roll stand."""

    name: Name | None = None

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for attempt, role in awaiting(state, seat):
            if attempt.outcome is not None:
                yield cls.question(attempt, "Let it stand", default=True)
                for label, ask in asking.asked_now(state, attempt, role).items():
                    note = asking.explained(state, attempt, ask)
                    yield cls.question(attempt, label, note=note).giving(name=label)

    def events(self, state: State, seat: Seat) -> Events:
        attempt, role = self.meant(state, seat, rolled=True)
        if self.name is None:
            return [stepped(attempt, passed=(*attempt.passed, role))]
        asks = asking.asked_now(state, attempt, role)
        ask: Ask = asks[label := find(self.name, asks, "on offer now")]
        answers = attempt.answers | {key_of(label): attempt.answers.get(key_of(label), 0) + 1}
        roller = "opponent" if role == "opponent" else "player"
        thrown = {
            slot: faces
            for slot, faces in attempt.thrown.items()
            if not (ask.reroll and role_rolling(slot) == roller)
        }
        line = Line(f"{state.gm.name if role == 'gm' else attempt.name_of(role)} chooses {label}.")
        taken = stepped(attempt, line, answers=answers, thrown=thrown, passed=())
        return [taken, *Ledger(state, attempt).make(ask.cost).events()]


class Drop(Move[State], tag="cancel"):
    """Its player drops a move until the dice are called for, and the GM until it is settled."""

    while_paused = True
    conflict: int | None = None

    @classmethod
    def questions(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for it, _ in awaiting(state, seat):
            if not it.turn:
                passing = InAttempt.question(it, "Let it pass", default=True)
                yield replace(passing, move="cancel", given={"conflict": it.number})

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for it in state.attempts.values():
            if it.turn and cls._may(state, seat, it):
                prompt = cls.ask("Call it off", "thread", thread=thread_of(it.number))
                yield prompt.giving(conflict=it.number)

    def events(self, state: State, seat: Seat) -> Events:
        meant = [it for it in state.attempts.values() if self.conflict in (None, it.number)]
        if not meant:
            raise Refusal("no_move", "No such move is open.")
        if not (own := [it for it in meant if self._may(state, seat, it)]):
            raise Forbidden("Only the GM can call off another’s move, or one that is being rolled.")
        return [lapsed(own[0], "It is called off." if own[0].turn else "It is let pass.")]

    @staticmethod
    def _may(state: State, seat: Seat, it: Attempt) -> bool:
        return seat.is_gm or (state.seat_for(it, "player") == seat.id and it.sheets is None)


def _step(attempt: Attempt) -> str:
    return f"{attempt.turn}/{sum(attempt.answers.values())}/{len(attempt.passed)}"
