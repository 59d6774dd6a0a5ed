"""A challenge in words."""

from typing import Any

from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.pools import Choice
from stakes.games.personae.state import Challenge, Identity
from stakes.rules import SeatId, Seats, listed, signed

PLAIN_DECLARATIONS = ("Uses {preternae}.", "Uses {skill}.", "Relies on {attribute}.", "Acts.")
"""The declarations for when nothing is typed. The page writes the first that fits."""


def headline(challenge: Challenge) -> str:
    actor, reactors = challenge.actor, listed(challenge.parties[1:])
    if not reactors:
        return f"{actor} attempts {kind_in_words(challenge.kind)}, unopposed"
    if challenge.kind == "attack":
        return f"{actor} attacks {reactors}"
    return f"{actor} challenges {reactors} ({challenge.kind})"


def roll_in_words(choice: Choice) -> str:
    attribute = (choice.attribute or "").title()
    if choice.skill:
        roll = f"{choice.skill} and {attribute}" if attribute else choice.skill
    else:
        roll = f"{attribute}, unskilled"
    parts = (
        f"{choice.preternae} ({roll})" if choice.preternae else roll,
        choice.enhancement,
        choice.expertise and f"expertise in {choice.expertise}",
        signed(choice.modifier) if choice.modifier else "",
        "a critical" if choice.critical else "",
    )
    return ", ".join(filter(None, parts))


def roll_name(choice: Choice) -> str:
    return choice.preternae or choice.skill or (choice.attribute or "").title()


def plain_declaration(choice: Choice) -> str:
    words = PLAIN_DECLARATIONS[0 if choice.preternae else 1 if choice.skill else 2]
    return words.format(preternae=choice.preternae, skill=choice.skill, attribute=choice.attribute)


def own_words(identity: Identity, choice: Choice, role: Role) -> tuple[tuple[str, str], ...]:
    """Return the player's words for each trait that a roll uses.

    A sheet that is not shown gives only those of the traits that the roll names.
    """
    named = choice.skill, choice.preternae, choice.enhancement, choice.expertise
    worded = (trait for trait in pools.traits_used(identity.sheet, choice, role) if trait.text)
    return tuple(
        (trait.name, trait.text) for trait in worded if identity.shown or trait.name in named
    )


def good_and_bad_for(seats: Seats, winner: SeatId, loser: SeatId) -> dict[str, Any]:
    """Return whom a line is good and bad for. Against the chorus, the players stand together."""
    if winner == loser:
        return {"good_for": (winner,), "bad_for": (loser,)}
    players = tuple(seat.id for seat in seats.values() if seat.role == "player")
    return {
        "good_for": players if seats[loser].is_gm else (winner,),
        "bad_for": players if seats[winner].is_gm else (loser,),
    }


def kind_in_words(kind: str) -> str:
    return {"interaction": "an interaction", "power": "a power challenge"}.get(kind, "an attack")
