"""A challenge in words."""

from typing import Any

from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.pools import Choice
from stakes.games.personae.state import Challenge, Identity
from stakes.rules import SeatId, Seats, listed, signed

PLAIN_DECLARATIONS = ("Uses {preternae}.", "Uses {skill}.", "Relies on {attribute}.", "Acts.")
"""The page writes the first that fits, where nothing is typed."""


def headline(challenge: Challenge) -> str:
    actor, reactors = challenge.actor, listed(challenge.parties[1:])
    if not reactors:
        return f"{actor} attempts {a_kind(challenge.kind)}, unopposed"
    if challenge.kind == "attack":
        return f"{actor} attacks {reactors}"
    return f"{actor} challenges {reactors} ({challenge.kind})"


def means(choice: Choice) -> str:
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


def used(choice: Choice) -> str:
    return choice.preternae or choice.skill or (choice.attribute or "").title()


def plain_declaration(choice: Choice) -> str:
    words = PLAIN_DECLARATIONS[0 if choice.preternae else 1 if choice.skill else 2]
    return words.format(preternae=choice.preternae, skill=choice.skill, attribute=choice.attribute)


def own_words(it: Identity, choice: Choice, role: Role) -> tuple[tuple[str, str], ...]:
    """Of each trait that a roll draws on. A sheet that is not shown gives only those it names."""
    named = choice.skill, choice.preternae, choice.enhancement, choice.expertise
    worded = (each for each in pools.drawn_on(it.sheet, choice, role) if each.text)
    return tuple((each.name, each.text) for each in worded if it.shown or each.name in named)


def sympathies(seats: Seats, winner: SeatId, loser: SeatId) -> dict[str, Any]:
    """Whom a line is good and bad for. Against the chorus, the players stand together."""
    if winner == loser:
        return {"good_for": (winner,), "bad_for": (loser,)}
    players = tuple(each.id for each in seats.values() if each.role == "player")
    return {
        "good_for": players if seats[loser].is_gm else (winner,),
        "bad_for": players if seats[winner].is_gm else (loser,),
    }


def a_kind(kind: str) -> str:
    return {"interaction": "an interaction", "power": "a power challenge"}.get(kind, "an attack")
