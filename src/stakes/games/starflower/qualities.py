"""Naming the Qualities that help with a bid or a rejection, which brings out any that is secret."""

from collections.abc import Sequence

from stakes.games.starflower.state import Character, State
from stakes.rules import (
    EVERYONE,
    Event,
    Field,
    Line,
    Option,
    Refusal,
    Seats,
    choices,
    count,
    find,
    listed,
    quoted,
    replace,
)


class CameOut(Event[State], tag="came_out/1"):
    audience, is_incidental = EVERYONE, True
    character: str
    quality: str

    @property
    def gives_away(self) -> str:
        return quoted(self.quality)

    def apply(self, state: State) -> State:
        it = state.characters[self.character]
        sheet = replace(it.sheet, qualities=(*it.sheet.qualities, self.quality))
        if it.secret_sheet:
            left = tuple(each for each in it.secret_qualities if each != self.quality)
            it = replace(it, secret_sheet=replace(it.secret_sheet, secret_qualities=left))
        return state.including(it.with_sheet(sheet.as_npc() if it.npc else sheet))

    def tell(self, seats: Seats) -> Line:
        return Line(
            f"A secret of {self.character}’s comes out: “{self.quality}”.", recall="handout"
        )


def coming_out(character: Character, named: tuple[str, ...]) -> list[CameOut]:
    return [CameOut(character.name, each) for each in character.secret_qualities if each in named]


def nameable(state: State, character: Character) -> tuple[str, ...]:
    return state.usable(character) + character.secret_qualities


def helping(state: State, character: Character, named: tuple[str, ...]) -> tuple[str, ...]:
    """The Qualities named, as the sheet writes them and each once, if all may be used."""
    if not named:
        return ()
    found: list[str] = []
    for quality in named:
        if quality not in character.qualities:
            has = character.qualities + character.secret_qualities
            quality = find(quality, has, f"one of {character.name}’s Qualities")
        if quality not in found:
            found.append(quality)
    for quality, reason in state.unusable(character).items():
        if quality in found:
            raise Refusal("quality_used", f"{quoted(quality)} is {reason}.")
    if (most := state.rules.countable(len(found))) < len(found):
        detail = f"At this table you can name at most {count(most, 'Quality', 'Qualities')}."
        raise Refusal("too_many_qualities", detail)
    return tuple(found)


def helping_field(state: State, characters: Sequence[Character]) -> Field:
    """With several characters, each Quality is offered only while its own is chosen."""
    among = (
        Option(
            quality,
            quality,
            "secret" if quality in it.secret_qualities else "",
            {"character": (it.name,)} if len(characters) > 1 else {},
        )
        for it in characters
        for quality in nameable(state, it)
    )
    return choices("qualities", "Qualities that help", among, most=state.rules.quality_cap)


def helped_by(qualities: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return (("Helped by", listed(qualities)),) if qualities else ()
