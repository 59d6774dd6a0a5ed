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
        character = state.characters[self.character]
        sheet = replace(character.sheet, qualities=(*character.sheet.qualities, self.quality))
        if character.secret_sheet:
            left = tuple(
                quality for quality in character.secret_qualities if quality != self.quality
            )
            character = replace(
                character, secret_sheet=replace(character.secret_sheet, secret_qualities=left)
            )
        return state.including(character.with_sheet(sheet.as_npc() if character.npc else sheet))

    def tell(self, seats: Seats) -> Line:
        return Line(
            f"A secret of {self.character}’s comes out: “{self.quality}”.", recall="handout"
        )


def reveal_secrets(character: Character, named: tuple[str, ...]) -> list[Event[State]]:
    if not character.secret_sheet:
        return []
    secrets = character.secret_qualities
    return [CameOut(character.name, quality) for quality in secrets if quality in named]


def nameable_qualities(state: State, character: Character) -> tuple[str, ...]:
    return state.usable(character) + character.secret_qualities


def helping_qualities(
    state: State, character: Character, named: tuple[str, ...]
) -> tuple[str, ...]:
    """Return the named Qualities once each, as the sheet writes them, or refuse any not usable."""
    if not named or named == state.usable(character)[: state.rules.countable(len(named))]:
        return named  # the usual answer, which needs no looking up
    qualities: list[str] = []
    for quality in named:
        if quality not in character.qualities:
            has = character.qualities + character.secret_qualities
            quality = find(quality, has, f"one of {character.name}’s Qualities")
        if quality not in qualities:
            qualities.append(quality)
    for quality, reason in state.unusable(character).items():
        if quality in qualities:
            raise Refusal("quality_used", f"{quoted(quality)} is {reason}.")
    if (most := state.rules.countable(len(qualities))) < len(qualities):
        detail = f"At this table you can name at most {count(most, 'Quality', 'Qualities')}."
        raise Refusal("too_many_qualities", detail)
    return tuple(qualities)


def helping_field(state: State, characters: Sequence[Character]) -> Field:
    """Return the field for Qualities that help. Each shows only while its character is chosen."""
    options = (
        Option(
            quality,
            quality,
            "secret" if quality in character.secret_qualities else "",
            {"character": (character.name,)} if len(characters) > 1 else {},
        )
        for character in characters
        for quality in nameable_qualities(state, character)
    )
    return choices("qualities", "Qualities that help", options, most=state.rules.quality_cap)


def helped_by(qualities: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return (("Helped by", listed(qualities)),) if qualities else ()
