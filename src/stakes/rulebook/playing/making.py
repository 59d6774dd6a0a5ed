"""Making one of the rulebook's moves."""

from collections.abc import Mapping, Sequence
from typing import Any

from stakes.rulebook.playing import driving, forms
from stakes.rulebook.playing.events import Begun, Given
from stakes.rulebook.playing.forecast import forecast
from stakes.rulebook.playing.resuming import Resumed
from stakes.rulebook.playing.state import Attempt, Input, Person, State
from stakes.rulebook.playing.story import opening
from stakes.rulebook.reading.moves import ON_EVERY_FORM
from stakes.rulebook.running.asking import first_form, why_not_begun
from stakes.rulebook.running.book import SIDES, MoveRule
from stakes.rulebook.running.machine import is_open_to, why_not
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.world import FUEL, Frame, Holder, Stuck
from stakes.rulebook.sheet import key_of
from stakes.rules import (
    Audience,
    Candidates,
    Events,
    Field,
    Forbidden,
    Malformed,
    Move,
    Name,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Text,
    choice,
    find,
    quoted,
    remembered,
    replace,
    suggest,
)
from stakes.rules.cast import ANYONE, OWN, character_field, entrances, read, target_field

_USUALLY_MAIN, _MOST_MAIN, _MOST_TRIED, _MOST_NAMED = 2, 4, 12, 200
_QUOTED_LETTERS = 300
_MOST_LETTERS = 40_000
"""Of all the forms of a seat's moves. The rest share one form, and ask their questions later."""
_WHAT = Field("what", "What do you do?", "text", most=20_000)


def _cannot_act(state: State, seat: Seat, person: Person) -> Refusal | None:
    if any(
        attempt.actor == person.id and not attempt.is_triggered
        for attempt in state.attempts.values()
    ):
        return Refusal("move_open", f"Finish or drop {person.name}’s move first.")
    return None


ACTORS: Candidates[State, Person] = OWN.unless(_cannot_act)


def answers_to(asks: Sequence[Ask], choices: Mapping[str, Any]) -> dict[str, Any]:
    """Return some answers by key, refusing any that is not asked for."""
    answers = {key_of(name[:200]): answer for name, answer in choices.items() if answer is not None}
    for key in answers.keys() - {ask.key for ask in asks}:
        raise Malformed(
            f"{quoted(key)} is not asked here.{suggest(key, [ask.label for ask in asks])}"
        )
    return answers


def require_legal(state: State, attempt: Attempt, given: Input) -> Resumed:
    """Try an input on what a seat knows. What goes wrong only later is not the input's fault."""
    resumed = Resumed(state, attempt, [given])
    try:
        resumed.run()
    except Refusal as refusal:
        is_its_own = resumed.inputs_taken <= 1 and resumed.answering in (None, given.holder)
        if is_its_own and not isinstance(refusal, Stuck):
            raise
    return resumed


def audience_for(asks: Sequence[Ask], state: State, seat: Seat) -> Audience:
    if any(ask.is_sealed for ask in asks):
        return (seat.id,)
    is_secret = any(ask.is_secret or ask.offers_secrets for ask in asks)
    return state.with_the_gm(seat.id) if is_secret else None


class Make(Move[State], tag="attempt"):
    """Make one of the rulebook's moves. `choices` has `who`, `against`, `what` and its asks."""

    name: Name
    choices: dict[str, Any] = {}
    ask_me: bool = False
    """Whether its first answers are to be asked for next, rather than taken from `choices`."""

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        if state.has_ended:
            raise Refusal("ended", "The game is over.")

    @classmethod
    def offers(cls, state: State, seat: Seat) -> list[Prompt]:
        return _prompts_for(state, seat, ACTORS.all(state, seat))

    def events(self, state: State, seat: Seat) -> Events:
        events, state, attempt, given = self._begun(state, seat)
        if given is None:
            return events
        require_legal(state, attempt, given)
        audience = audience_for(first_form(state.book.moves[attempt.move]).asks, state, seat)
        return [*events, Given(conflict=attempt.number, heard_by=audience, input=given)]

    def preview(self, state: State, seat: Seat) -> Preview:
        _, state, attempt, given = self._begun(state, seat)
        return forecast(state, seat, attempt, given) if given else Preview()

    def _begun(self, state: State, seat: Seat) -> tuple[Events, State, Attempt, Input | None]:
        self.require(state, seat)
        move = state.book.moves[find(self.name, state.book.moves, "a move of this game")]
        choices = {key_of(name[:200]): choice for name, choice in self.choices.items()}
        if not move.alone:
            raise Refusal("only_follows", f"{move.label} only follows from something else.")
        actor, target = self._people(state, seat, move, choices)
        entering = entrances(state, *filter(None, (actor, target)))
        state = driving.applied(state, entering)
        world = state.world()
        maker = (
            world.holders[state.characters[actor.name].id]
            if actor
            else world.gm
            if move.by == "gm"
            else world.table
        )
        opponent = world.holders[state.characters[target.name].id] if target else None
        frame = Frame(world, maker, opponent)
        if actor and actor.out and move.by != "fallen":
            raise Refusal("out", f"{actor.name} is out of action.")
        if not is_open_to(move, frame):
            raise Refusal("not_theirs", f"{move.label} is not a move of {maker.name}’s just now.")
        if reason := why_not_begun(move, frame):
            raise Refusal("not_now", reason)
        what = read(Text, choices.get("what") or "")
        attempt = driving.new_attempt(state, move, frame, seat.id, what=what[:_QUOTED_LETTERS])
        begun = Begun(attempt.number, attempt, opening(move, frame, what))
        answers = answers_to(
            first_form(move).asks,
            {key: choice for key, choice in choices.items() if key not in ON_EVERY_FORM},
        )
        given = None if self.ask_me and not answers else Input(maker.id, answers)
        return [*entering, begun], begun.apply(state), attempt, given

    def _people(
        self, state: State, seat: Seat, move: MoveRule, choices: Mapping[str, Any]
    ) -> tuple[Person | None, Person | None]:
        own = OWN.all(state, seat)
        own = [person for person in own if not person.npc] or own if len(own) > 1 else own
        who, needs_one = (
            choices.get("who") or (own[0].name if len(own) == 1 else None),
            move.by not in ("gm", "table"),
        )
        if (
            (needs_one and who is None)
            or (move.against and not choices.get("against"))
            or (choices.get("against") and not move.against and not self.ask_me)
        ):
            against = "and “against” whom" if move.against else "against nobody"
            raise Malformed(f"Say “who” makes this move, {against}.")
        if move.by == "gm" and state.has_a_gm and not seat.is_gm:
            raise Forbidden(f"Only the GM can make the move {move.label}.")
        actor = ACTORS.named(state, seat, str(who)) if needs_one else None
        target = ANYONE.named(state, seat, str(choices["against"])) if move.against else None
        if target and not _can_be_against(move, actor, target):
            raise Refusal("own_target", f"{move.label} needs {_whom(state, move)} to be against.")
        return actor, target


@remembered
def _prompts_for(state: State, seat: Seat, actors: list[Person]) -> list[Prompt]:
    """Return the prompts of a seat's moves, the main ones first."""
    offering, moves = _Offering(state, seat, actors), state.book.moves.values()
    prompts, letters, rest = list[Prompt](), 0, list[str]()
    for move in (move for move in moves if move.alone):
        try:
            if letters > _MOST_LETTERS:
                raise Stuck("")
            prompts += filter(None, [prompt := offering.prompt(move)])
            letters += _letters_in(prompt.fields) if prompt else 0
        except Refusal:
            rest.append(move.label)
    if any(move.is_main for move in moves):
        main = [prompt for prompt in prompts if prompt.label in offering.main][:_MOST_MAIN]
    else:
        main = prompts[:_USUALLY_MAIN] if offering.actors and not offering.actors[0].npc else []
    others = [prompt for prompt in prompts if prompt not in main]
    about = "Other moves" if main else "Make a move"
    if others[1:]:
        others = [replace(prompt, about=about) for prompt in others]
    return [*main, *others, *([replace(offering.any_of(rest), about=about)] if rest else [])]


class _Offering:
    """Makes the prompts of one seat's moves."""

    def __init__(self, state: State, seat: Seat, actors: list[Person]) -> None:
        self.state, self.seat, self.world = state, seat, state.world()
        self.world.fuel = 2 * FUEL
        ranked = sorted(actors, key=lambda one: (one.out, one.off_stage, one.npc))
        self.actors = ranked[:_MOST_NAMED]
        self.main: set[str] = set()
        """The labels of the moves so far that have buttons of their own."""

    def prompt(self, move: MoveRule) -> Prompt | None:
        """Return a move's prompt, if it is this seat's. Raise `Stuck` if it is too much work."""
        world, fields = self.world, list[Field]()
        actors: list[Person] = []
        if move.by in ("gm", "table"):
            if move.by == "gm" and self.state.has_a_gm and not self.seat.is_gm:
                return None
            frames = [Frame(world, world.gm if move.by == "gm" else world.table)]
            frames = [frame for frame in frames if is_open_to(move, frame)]
        else:
            world.burn(len(self.actors))
            actors = [
                person
                for person in self.actors
                if is_open_to(move, Frame(world, self._holder(person)))
            ]
            if actors[1:] and move.when:
                actors[:_MOST_TRIED] = sorted(
                    actors[:_MOST_TRIED],
                    key=lambda person: bool(why_not(move, Frame(world, self._holder(person)))),
                )
            frames = [Frame(world, self._holder(person)) for person in actors[:_MOST_TRIED]]
            fields.append(character_field("who", "Who?", actors))
        targets = self._targets(move, actors) if move.against and frames else []
        if not frames:
            return None
        if move.against and not targets:
            nobody = f"It needs {_whom(self.state, move)} to be against, and there is none."
            return Make.ask(move.label, "play", fields=(), blocked=nobody).giving(name=move.label)
        if move.is_main and move.is_main(frames[0]):
            self.main.add(move.label)
        fields += [target_field("against", "Against", targets)] if targets else []
        holders: list[Holder | None] = [self._holder(person) for person in targets[:_MOST_TRIED]]
        reasons = (
            why_not_begun(move, Frame(world, frame.actor, target))
            for frame in frames
            for target in holders or [None]
        )
        blocked = next(reasons)
        blocked = (
            ""
            if not (blocked and all(reasons)) or actors[_MOST_TRIED:] or targets[_MOST_TRIED:]
            else blocked
        )
        asks = first_form(move).asks
        ask_me = bool(asks) and (len(frames) > 1 or any(ask.reads_opponent for ask in asks))
        own = forms.group_of(() if ask_me or blocked else asks, frames[0], move.about[:600])
        is_a_deed = (actors or move.against) and not any(ask.kind == "words" for ask in asks)
        group = replace(own, fields=(*fields, *own.fields, *[_WHAT] * bool(is_a_deed)))
        prompt = Make.ask(
            move.label,
            "play",
            group,
            previewed=not ask_me,
            blocked=blocked,
            note="" if blocked else forms.price_of(move.cost, frames[0]).strip("()"),
        )
        return prompt.giving(name=move.label, **{"ask_me": True} if ask_me else {})

    def any_of(self, labels: list[str]) -> Prompt:
        fields = [character_field("who", "Who?", self.actors)] if self.actors else []
        others = ANYONE.all(self.state, self.seat)[:_MOST_NAMED]
        fields += [
            replace(
                target_field("against", "Against, if anyone", others), required=False, value=None
            ),
            _WHAT,
        ]
        group = Field("choices", "", "group", fields=tuple(fields))
        return Make.ask("More moves", "play", choice("name", "Which move?", labels), group).giving(
            ask_me=True
        )

    def _holder(self, person: Person) -> Holder:
        if person.hidden:  # it has no id until it enters
            return self.world.add(
                10**6 + len(self.world.holders), person.whole_sheet, {}, npc=True, here=False
            )
        return self.world.holders[person.id]

    def _targets(self, move: MoveRule, actors: list[Person]) -> list[Person]:
        everyone = ANYONE.all(self.state, self.seat)
        self.world.burn(len(everyone))
        makers: list[Person | None] = [*actors[:2]] or [None]
        possible = [
            person
            for person in everyone
            if not person.out and any(_can_be_against(move, actor, person) for actor in makers)
        ]
        return sorted(possible, key=lambda person: person.npc == bool(actors and actors[0].npc))[
            :_MOST_NAMED
        ]


def _can_be_against(move: MoveRule, actor: Person | None, target: Person) -> bool:
    fits = move.can_be_against(bool(actor and actor.npc), target.npc, target.sheet.kind)
    return fits and (actor is None or actor.name != target.name)


def _whom(state: State, move: MoveRule) -> str:
    return SIDES.get(move.against) or f"a foe of the kind {state.book.kinds[move.against].label}"


def _letters_in(fields: Sequence[Field]) -> int:
    own = sum(
        80
        + len(field.label)
        + len(field.hint)
        + sum(40 + 2 * len(option.label) + len(option.note) for option in field.options)
        for field in fields
    )
    return own + sum(_letters_in(field.fields) for field in fields if field.fields)
