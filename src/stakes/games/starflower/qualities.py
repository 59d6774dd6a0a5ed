"""Naming the Qualities that help with a bid or a rejection."""

from collections.abc import Sequence

from stakes.games.starflower.state import Character, State
from stakes.rules import Field, Option, Refusal, choices, count, find, listed, quoted


def helping(state: State, character: Character, named: tuple[str, ...]) -> tuple[str, ...]:
    """The Qualities named, as the sheet writes them and each once, if all may be used."""
    if not named:
        return ()
    found: list[str] = []
    for quality in named:
        if quality not in character.qualities:
            quality = find(quality, character.qualities, f"one of {character.name}’s Qualities")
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
        Option(quality, quality, when={"character": (it.name,)} if len(characters) > 1 else {})
        for it in characters
        for quality in state.usable(it)
    )
    return choices("qualities", "Qualities that help", among, most=state.rules.quality_cap)


def helped_by(qualities: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return (("Helped by", listed(qualities)),) if qualities else ()
