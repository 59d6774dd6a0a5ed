"""A challenge in words."""

from stakes.games.personae.challenges.pools import Choice
from stakes.games.personae.state import Challenge
from stakes.rules import listed, signed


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


def a_kind(kind: str) -> str:
    return {"interaction": "an interaction", "power": "a power challenge"}.get(kind, "an attack")
