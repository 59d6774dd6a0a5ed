"""Development points: earning them, and what one buys."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import to_builtins

from stakes.games.personae.cast import creation
from stakes.games.personae.cast.sheet import (
    ATTRIBUTES,
    AUTOMATIC,
    Attribute,
    AttributeName,
    Enhancement,
    Preternae,
    Sheet,
    Skill,
    Sphere,
    by_sheet,
    rated,
    trait,
)
from stakes.games.personae.events import ToIdentity
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.state import Identities, Identity, State, in_a_challenge
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Line,
    Malformed,
    Meta,
    Move,
    Name,
    Option,
    Prompt,
    Refusal,
    Seat,
    Seats,
    about,
    choice,
    count,
    find,
    match,
    replace,
)
from stakes.rules.cast import OWN, VISIBLE, read, which

Upgrade = Literal["rating", "amount", "superior", "exceptional", "hits"]
_UPGRADES: dict[Upgrade, str] = {
    "rating": "Raise a skill",
    "amount": "Strengthen an enhancement",
    "superior": "Make an enhancement superior",
    "exceptional": "Make an enhancement exceptional",
    "hits": "Add a hit to preternae",
}
_BOUGHT_LATER = ("rating", "amount", "superior", "exceptional", "background")


def _of_the_chorus(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if state.is_chorus(it):
        return Refusal("own_identity", f"You play {it.name}: edit the sheet instead.")
    return None


def _cannot_advance(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if it.development and not (it.negated or state.is_chorus(it)):
        return None
    why = f"{it.name} {'is negated' if it.negated else 'has no development point to spend'}."
    return Refusal("cannot_advance", str(_of_the_chorus(state, seat, it) or why))


PLAYERS: Identities = VISIBLE.unless(_of_the_chorus)
ADVANCING: Identities = OWN.unless(_cannot_advance, in_a_challenge)


class Practised(ToIdentity, tag="practised/1", kw_only=True):
    issued: int

    def apply(self, state: State) -> State:
        return state.amend(self.identity, issued=self.issued)


class Developed(ToIdentity, tag="developed/1", kw_only=True):
    points: int
    why: Literal["challenges", "negation", "award"]

    def apply(self, state: State) -> State:
        development = state.identities[self.identity].development + self.points
        return state.amend(self.identity, development=development)

    def tell(self, seats: Seats) -> Line:
        source = {
            "challenges": "for the challenges they have issued",
            "negation": "for negating a foe",
            "award": "from the chorus",
        }[self.why]
        text = f"{self.identity} earns {count(self.points, 'development point')}, {source}."
        return Line(text, gist=f"+{self.points} development.")


class Award(Move[State], tag="award"):
    """The chorus gives a player's character development points."""

    gm_only = True
    identity: Name
    points: Annotated[int, Meta(ge=1, le=100), about("Points")] = 1

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        whom = which("identity", "To whom?", PLAYERS.all(state, seat))
        yield cls.ask("Award development points", "menu", whom, "points", section="running")

    def events(self, state: State, seat: Seat) -> Events:
        name = PLAYERS.named(state, seat, self.identity).name
        return [Developed(identity=name, points=self.points, why="award")]


def credit(state: State, name: str, fallen: Identity, challenge: str = "") -> Iterator[Developed]:
    """A player's character earns a point for negating one of the chorus's identities."""
    victor = state.identities.get(name)
    if victor and state.is_chorus(fallen) and not state.is_chorus(victor):
        yield Developed(identity=name, challenge=challenge, points=1, why="negation")


class Advanced(Event[State], tag="advanced/1"):
    audience = EVERYONE
    was: Sheet
    sheet: Sheet

    def apply(self, state: State) -> State:
        name = self.sheet.name
        left = state.identities[name].development - 1
        return state.amend(name, known=self.sheet, development=left, advanced=True)

    def tell(self, seats: Seats) -> Line:
        text = f"{self.sheet.name} spends a development point."
        return Line(text, facts=self.sheet.changes_from(self.was))


class Advance(Move[State], tag="advance"):
    """Spend one development point on exactly one thing."""

    needs_fresh_screen = True
    identity: Name
    attribute: Attribute | None = None
    vitality: bool = False
    skill: Annotated[Skill | None, about("Unlock a skill")] = None
    enhancement: Annotated[Enhancement | None, about("Gain an enhancement")] = None
    preternae: Annotated[Preternae | None, about("Gain preternae")] = None
    sphere: Annotated[Sphere | None, about("Gain a sphere")] = None
    upgrade: Upgrade | None = None
    trait: Name | None = None
    """The one that `upgrade` is for."""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        for it in () if seat.is_gm else ADVANCING.all(state, seat):
            yield from cls._shop(it.sheet, state.rules, it.development)

    def events(self, state: State, seat: Seat) -> Events:
        was = ADVANCING.named(state, seat, self.identity).sheet
        # Priorities are fixed from here on, or they would just follow the scores.
        bought = self._bought(replace(was, priorities=tuple(was.ranking)), state.rules)
        within_limits = read(Sheet, to_builtins(bought))
        return [Advanced(was, rated(within_limits, state.rules))]

    @classmethod
    @by_sheet
    def _shop(cls, sheet: Sheet, rules: Rules, points: int) -> list[Prompt]:
        return [
            replace(prompt, about=f"Develop {sheet.name}").giving(identity=sheet.name)
            for prompt in cls._purchases(sheet, rules, points)
        ]

    @classmethod
    def _purchases(cls, sheet: Sheet, rules: Rules, points: int) -> Iterator[Prompt]:
        """Each choice is tried out, so that the form offers just what would be sold."""

        def sold(**purchase: Any) -> bool:
            with suppress(Refusal):
                return bool(cls(sheet.name, **purchase)._bought(sheet, rules))
            return False

        raisable = (a for a in ATTRIBUTES if sold(attribute=a))
        scores = (_step(a, sheet.attributes[a], a.title()) for a in raisable)
        hint = "An attribute cannot pass one of a higher priority."
        yield cls.ask(
            "Raise an attribute", "play", choice("attribute", "Which?", scores, hint=hint)
        )
        for upgrade, label in _UPGRADES.items():
            levels = _levels(sheet, rules, upgrade).items()
            among = (_step(name, now) for name, now in levels if sold(upgrade=upgrade, trait=name))
            yield cls.ask(
                label, "play", choice("trait", "Which?", among), given={"upgrade": upgrade}
            )
        narrower: dict[str, dict[str, Any]] = {
            "hits": {"most": 1},
            "attribute": {"required": True},
            "skill": {"options": tuple(Option(name, name) for name in sheet.ratings(rules))},
        }
        for new in map(cls.field, ("skill", "enhancement", "preternae", "sphere")):
            plain = (each for each in new.fields if each.name not in _BOUGHT_LATER)
            parts = tuple(replace(each, **narrower.get(each.name, {})) for each in plain)
            yield cls.ask(new.label, "play", replace(new, label="", fields=parts))
        caution = f"This spends a development point, of which {sheet.name} has {points}."
        yield cls.ask("Gain 1 vitality", fields=(), given={"vitality": True}, caution=caution)

    def _bought(self, sheet: Sheet, rules: Rules) -> Sheet:
        new = {
            "skills": self.skill,
            "enhancements": self.enhancement,
            "preternae": self.preternae,
            "spheres": self.sphere,
        }
        if sum(map(bool, (self.attribute, self.vitality, self.upgrade, *new.values()))) != 1:
            raise Malformed(
                "A development point buys one thing: an “attribute”, “vitality”, an “upgrade”, "
                "or a new “skill”, “enhancement”, “preternae” or “sphere”."
            )
        if self.attribute:
            return _raised(sheet, self.attribute)
        if self.upgrade:
            if not self.trait:
                raise Malformed("Say which “trait” the upgrade is for.")
            return _upgraded(sheet, rules, self.upgrade, self.trait)
        for part, each in new.items():
            if each:
                _require_plain(each, rules)
                return replace(sheet, **{part: (*getattr(sheet, part), _usable(each))})
        return replace(sheet, extra_vitality=sheet.extra_vitality + 1)


def _levels(sheet: Sheet, rules: Rules, upgrade: Upgrade) -> dict[str, int | None]:
    """The traits that this kind of upgrade is for, each with the number that it would raise."""
    if upgrade == "rating":
        return {name: rating for name, (rating, _) in sheet.ratings(rules).items()}
    if upgrade == "hits":
        return {each.name: each.hits for each in sheet.preternae}
    return {each.name: each.amount if upgrade == "amount" else None for each in sheet.enhancements}


def _step(name: str, now: int | None, label: str = "") -> Option:
    return Option(name, label or name, "" if now is None else f"{now} → {now + 1}")


def _raised(sheet: Sheet, attribute: AttributeName) -> Sheet:
    """Priorities must keep their order: an attribute cannot pass one that ranks above it."""
    tiers = sheet.tiers
    place = next(place for place, tier in enumerate(tiers) if attribute in tier)
    score = sheet.attributes[attribute] + 1
    if passed := [
        each for tier in tiers[:place] for each in tier if sheet.attributes[each] < score
    ]:
        names = f"{attribute.title()} cannot pass {passed[-1].title()}"
        raise Refusal("priorities", f"{names}, which has a higher priority.")
    return replace(sheet, attributes=replace(sheet.attributes, **{attribute: score}))


def _upgraded(sheet: Sheet, rules: Rules, upgrade: Upgrade, name: str) -> Sheet:
    whose = f"one of {sheet.name}’s"
    if upgrade == "rating":
        ratings = sheet.ratings(rules)
        name = find(name, ratings, f"{whose} skills")
        rating, attribute = ratings[name]
        if rating >= creation.highest_rating(sheet, rules):
            raise Refusal("threshold", f"{name} is at your threshold of {sheet.threshold} already.")
        return replace(sheet, skills=_with(sheet.skills, Skill(name, rating + 1, attribute)))
    if upgrade == "hits":
        power = trait(sheet.preternae, name, f"{whose} preternae")
        return replace(sheet, preternae=_with(sheet.preternae, replace(power, hits=power.hits + 1)))
    was = trait(sheet.enhancements, name, f"{whose} enhancements")
    if upgrade == "exceptional" and not was.superior:
        raise Refusal("not_superior", f"Make {was.name} superior first.")
    now = replace(was, **{upgrade: was.amount + 1 if upgrade == "amount" else True})
    if now == was:
        raise Refusal("no_change", f"{was.name} is {upgrade} already.")
    return replace(sheet, enhancements=_with(sheet.enhancements, now))


def _with(traits: tuple[Any, ...], changed: Any) -> tuple[Any, ...]:
    return tuple(({each.name: each for each in traits} | {changed.name: _usable(changed)}).values())


def _usable(bought: Any) -> Any:
    if isinstance(bought, Enhancement | Preternae) and (why := creation.idle_hits(bought)):
        raise Refusal("cannot_attack", *why)
    return bought


def _require_plain(new: Skill | Enhancement | Preternae | Sphere, rules: Rules) -> None:
    match new:
        case Skill(name) if match(name, AUTOMATIC):
            detail = f"Everyone has {name} already. Raise its rating instead."
        case Skill(rating=rating) if rating not in (None, rules.base_rating):
            detail = f"A new skill starts at {rules.base_rating}."
        case Enhancement() if new.amount > 1 or new.superior or new.exceptional:
            detail = "A new enhancement starts with an amount of 1, and is not superior."
        case Preternae() if new.hits > 1:
            detail = "New preternae inflict at most 1 hit."
        case _:
            return
    raise Refusal("upgrade_later", detail)
