"""The guided setup: three questions about the realm, and then the claimants and their dividers."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from stakes.games.starflower.actions import OWN_CHARACTERS
from stakes.games.starflower.cast import CAST, CLAIMANTS
from stakes.games.starflower.offers import RIVALS
from stakes.games.starflower.sheet import MOST_QUALITIES, Origin, Sheet
from stakes.games.starflower.state import Character, Phase, State
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Field,
    Line,
    Meta,
    Move,
    Name,
    Prompt,
    Refusal,
    Seat,
    SeatId,
    Seats,
    Text,
    TooLarge,
    about,
    find,
    match,
    replace,
)
from stakes.rules.cast import CastMove

QUESTIONS = {
    1: "What is the realm known for, beyond its borders?",
    2: "Why does the throne stand empty?",
    3: "What will befall the realm if nobody takes it soon?",
}


class SetupMoved(Event[State], tag="setup_moved/1"):
    audience = EVERYONE
    step: Phase

    def apply(self, state: State) -> State:
        early = (
            name
            for name, character in state.characters.items()
            if self.step == "claims" and not character.npc
        )
        return replace(state, setup=self.step, dividers=frozenset(), unclaimed=frozenset(early))

    def tell(self, seats: Seats) -> Line:
        title, text = {
            "realm": (
                "The realm",
                "Three questions. Talk them over, and anyone may write it down.",
            ),
            "claims": (CLAIMANTS, "Who wants the throne, and what sets them apart?"),
            "done": ("Play begins", ""),
        }[self.step]
        return Line(title, text, "heading")


class RealmDescribed(Event[State], tag="realm_described/1"):
    audience = EVERYONE
    number: int
    question: str
    answer: str
    seat: SeatId

    def apply(self, state: State) -> State:
        return replace(state, realm=state.realm | {self.number: self.answer})

    def tell(self, seats: Seats) -> Line:
        return Line(f"{seats[self.seat].name}: {self.question}", self.answer, "talk")


class Realm(Move[State], tag="realm"):
    """Answer the question about the realm that the guide is asking."""

    answer: Annotated[Text, about("Your answer")]
    question: Annotated[int, Meta(ge=1, le=len(QUESTIONS))] | None = None

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        _require_step(state, "realm")

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        number = _next_question(state)
        answer = cls.field("answer", label=QUESTIONS[number])
        yield cls.ask("Write it down", "now", answer, about=_heading(state)).giving(question=number)

    def events(self, state: State, seat: Seat) -> Events:
        number = _next_question(state)
        if self.question not in (None, number):
            raise Refusal("answered", "Someone has just answered that question.")
        described = RealmDescribed(number, QUESTIONS[number], self.answer, seat.id)
        return [described, SetupMoved("claims")] if number == len(QUESTIONS) else [described]


class Claimed(Event[State], tag="claimed/1"):
    audience = EVERYONE
    sheet: Sheet
    fit: str
    unfit: str

    def apply(self, state: State) -> State:
        state = state.including(state.characters[self.sheet.name].with_sheet(self.sheet))
        return replace(state, unclaimed=state.unclaimed - {self.sheet.name})

    def tell(self, seats: Seats) -> Line:
        facts = ("Fit", self.fit), ("Unfit", self.unfit)
        return Line(f"{self.sheet.name} claims the throne.", facts=facts)


class Claim(CastMove, tag="claim"):
    """Say why some think a character fit for the throne, and others do not. It may be a new one."""

    cast = CAST
    name: Annotated[Name, about("Your character’s name")]
    fit: Annotated[Name, about("Some think them fit for the throne. Why?")]
    unfit: Annotated[
        Name, about("Others do not. Why?", "Short phrases, such as “Rash”. Each becomes a Quality.")
    ]

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        _require_step(state, "claims")
        if state.claimants(seat) and not _unclaimed(state, seat):
            raise Refusal("claimed", "You have made your claim already.")

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        fields: list[Field | str] = ["name", "fit", "unfit"]
        early = _unclaimed(state, seat)
        given = {"name": early[0]} if early else {}
        if given:
            label = f"Some think {given['name']} fit for the throne. Why?"
            fields[:2] = [cls.field("fit", label=label)]
        if seat.is_gm:
            yield cls.ask("Make a claim", "menu", *fields, given=given, section="cast")
        else:
            yield cls.ask("Make a claim", "now", *fields, given=given, about=_heading(state))

    def events(self, state: State, seat: Seat) -> Events:
        claims = Origin(self.fit, "fit"), Origin(self.unfit, "unfit")
        if not (early := _unclaimed(state, seat)):
            return self.enter(state, seat, [Sheet(self.name).with_qualities(*claims)], npc=False)
        mine = state.characters[
            find(self.name, early, "a character of yours that has yet to claim")
        ]
        return [Claimed(_with_qualities(mine, *claims), self.fit, self.unfit)]


class Divided(Event[State], tag="divided/1"):
    audience = EVERYONE
    sheet: Sheet
    other: str
    """The rival, or nothing for the one divider that sets the character against all."""
    quality: str

    def apply(self, state: State) -> State:
        state = state.including(state.characters[self.sheet.name].with_sheet(self.sheet))
        return replace(state, dividers=state.dividers | {(self.sheet.name, self.other)})

    def tell(self, seats: Seats) -> Line:
        return Line(f"{self.sheet.name}, unlike {self.other or 'any rival'}", self.quality, "talk")


class Divider(Move[State], tag="divider"):
    """Say how one's character differs from another, or else from all. It becomes a Quality."""

    character: Name
    quality: Annotated[Name, about("The difference", "A short phrase. It becomes a Quality.")]
    other: Name | None = None

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        _require_step(state, "claims")

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for mine, other in (
            () if _unclaimed(state, seat) else islice(_missing_dividers(state, seat), 1)
        ):
            asked = f"How does {mine.name} differ from {other}?"
            quality = cls.field(
                "quality", label=asked if other else f"What does {mine.name} alone have?"
            )
            prompt = cls.ask("Add the divider", "now", quality, about=_heading(state))
            yield prompt.giving(character=mine.name, other=other or None)

    def events(self, state: State, seat: Seat) -> Events:
        mine = OWN_CHARACTERS.named(state, seat, self.character)
        other = RIVALS.named(state, seat, self.other).name if self.other else ""
        if (mine, other) not in _missing_dividers(state, seat):
            detail = f"The guide is not asking how {mine.name} differs from {other or 'all'}."
            raise Refusal("answered", detail)
        divider = Origin(self.quality, f"unlike {other or 'any rival'}"[:200])
        return [Divided(_with_qualities(mine, divider), other, self.quality)]


class Setup(CastMove, tag="setup"):
    """The GM starts the guided setup, moves it on, or ends it. It comes last, as do its buttons."""

    cast, gm_only = CAST, True
    step: Phase = "realm"

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for step in _next_steps(state):
            if state.setup == "realm":
                label = "End the guide" if step == "done" else "Skip to characters"
                prompt = cls.ask(label, "now", about=_heading(state))
            elif state.setup == "claims":
                prompt = cls.ask(
                    "Begin play", "now", about=_heading(state), note=_still_writing(state)
                )
            else:
                note = "Build the realm and its claimants together."
                prompt = cls.placed("Guided setup", not CAST.has_begun(state), seat, note=note)
            yield prompt.giving(step=step)

    def events(self, state: State, seat: Seat) -> Events:
        if self.step not in _next_steps(state):
            raise Refusal("wrong_step", f"The guided setup cannot go to “{self.step}” from here.")
        if self.step != "done" or OWN_CHARACTERS.all(state, seat):
            return [SetupMoved(self.step)]
        # The GM can neither act nor challenge without a character.
        spare = [npc for npc in CAST.starting_npcs(state) if not match(npc.name, state.characters)]
        return [SetupMoved(self.step), *self.enter(state, seat, spare[:1], npc=True)]


def _with_qualities(character: Character, *qualities: Origin) -> Sheet:
    if len(character.qualities) + len(qualities) > MOST_QUALITIES:
        raise TooLarge(f"A character has at most {MOST_QUALITIES} Qualities.")
    return character.sheet.with_qualities(*qualities)


def _unclaimed(state: State, seat: Seat) -> list[str]:
    return [claimant.name for claimant in state.claimants(seat) if claimant.name in state.unclaimed]


def _next_steps(state: State) -> tuple[Phase, ...]:
    if state.setup in ("realm", "claims"):
        return ("claims", "done") if state.setup == "realm" else ("done",)
    return ("realm",) if _next_question(state) in QUESTIONS else ("claims",)


def _next_question(state: State) -> int:
    return len(state.realm) + 1


def _missing_dividers(state: State, seat: Seat) -> Iterator[tuple[Character, str]]:
    rivals = [
        name
        for name, character in state.characters.items()
        if character.seat != seat.id and not character.npc
    ]
    others = [""] if state.rules.dividers == "one" else rivals
    pairs = ((mine, other) for mine in state.claimants(seat) for other in others)
    return ((mine, other) for mine, other in pairs if (mine.name, other) not in state.dividers)


def _heading(state: State) -> str:
    realm = f"The realm, question {_next_question(state)} of {len(QUESTIONS)}"
    return realm if state.setup == "realm" else CLAIMANTS


def _still_writing(state: State) -> str:
    players = (seat for seat in state.present if not seat.is_gm)
    busy = [
        seat.name
        for seat in players
        if not state.claimants(seat)
        or _unclaimed(state, seat)
        or any(_missing_dividers(state, seat))
    ]
    return f"Still writing: {', '.join(busy)}" if busy else "Everyone has answered."


def _require_step(state: State, step: Phase) -> None:
    if state.setup != step:
        raise Refusal("wrong_step", "The guided setup is not asking for that now.")
