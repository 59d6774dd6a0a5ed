"""Developing a character: with what its making left to spare, and then with development points."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

from msgspec import to_builtins

from stakes.games.personae.consequences.earning import played_by_chorus
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds import shelf
from stakes.games.personae.sheets import creation, purchases
from stakes.games.personae.sheets.attributes import ATTRIBUTES, Attribute
from stakes.games.personae.sheets.purchases import LIST_OF, Upgrade
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache, with_ratings
from stakes.games.personae.sheets.traits import (
    DURATIONS,
    Enhancement,
    Preternae,
    Skill,
    Sphere,
    Trait,
)
from stakes.games.personae.state import Identities, Identity, State, in_a_challenge
from stakes.games.personae.warnings import warnings_among
from stakes.rules import (
    EVERYONE,
    Event,
    Events,
    Field,
    Line,
    Malformed,
    Move,
    Name,
    Option,
    Preview,
    Prompt,
    Refusal,
    Seat,
    Seats,
    about,
    choice,
    count,
    replace,
)
from stakes.rules.cast import OWN, read

_UPGRADES: dict[Upgrade, str] = {
    "rating": "Raise a skill",
    "amount": "Strengthen a trait",
    "superior": "Make an enhancement superior",
    "exceptional": "Make an enhancement exceptional",
    "keep_better": "Let a reroll keep the better",
    "any_die": "Let a reroll reach any die",
    "hits": "Add a hit to preternae",
    "heals": "Let preternae heal more",
    "targets": "Add a target to preternae",
    "duration": "Make preternae last longer",
}


def _negated(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    return Refusal("cannot_advance", f"{identity.name} is negated.") if identity.negated else None


ADVANCING: Identities = OWN.unless(played_by_chorus, _negated, in_a_challenge)


class Advanced(Event[State], tag="advanced/1", omit_defaults=True):
    audience = EVERYONE
    was: Sheet
    sheet: Sheet
    points: int = 1
    paid_by: str = ""
    """A companion's owner."""
    spare: dict[str, int] = {}
    """How much is taken from each thing that there was to spare."""

    def apply(self, state: State) -> State:
        identity = state.identities[self.sheet.name]
        payer = self.paid_by or self.sheet.name
        spare = identity.spare
        if self.points or spare is not None:
            # From its first point on, what a character has to spare cannot be read off its sheet.
            had = creation.spare(self.was, state.rules) if spare is None else spare
            spare = {part: left - self.spare.get(part, 0) for part, left in had.items()}
            prowess = self.sheet.attributes.prowess - self.was.attributes.prowess
            spare["dice"] += creation.DICE_A_POINT * prowess
        state = state.amend(
            identity.name, known=self.sheet, spare=spare, advanced=spare is not None
        )
        return state.amend(payer, development=state.identities[payer].development - self.points)

    def tell(self, seats: Seats) -> Line:
        name, facts = self.sheet.name, self.sheet.changes_from(self.was)
        if not self.points:
            return Line(f"{name} grows, at no cost.", facts=facts)
        points = "a development point" if self.points == 1 else f"{self.points} development points"
        text = (
            f"{self.paid_by} spends {points} on {name}."
            if self.paid_by
            else f"{name} spends {points}."
        )
        return Line(text, facts=facts)


def to_spare(state: State, identity: Identity) -> dict[str, int]:
    return creation.spare(identity.sheet, state.rules) if identity.spare is None else identity.spare


class Advance(Move[State], tag="advance"):
    """Buy exactly one thing. A die or a new trait takes what is spare before any point."""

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
    """The trait that `upgrade` is for."""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        return cls._prompts(state, seat, with_points=True)

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        return (
            replace(prompt, place="menu") for prompt in cls._prompts(state, seat, with_points=False)
        )

    def events(self, state: State, seat: Seat) -> Events:
        identity = ADVANCING.named(state, seat, self.identity)
        was, payer = identity.sheet, state.owner_of(identity)
        # Priorities are fixed from here on, or they would just follow the scores.
        bought = self._after_purchase(replace(was, priorities=tuple(was.ranking)), state.rules)
        points, spare = self._price(was, to_spare(state, identity))
        if points > payer.development:
            has = (
                count(payer.development, "development point")
                if payer.development
                else "no development point"
            )
            raise Refusal(
                "cannot_advance", f"That takes {points}, and {payer.name} has {has} to spend."
            )
        sheet = with_ratings(
            read(Sheet, to_builtins(bought)), state.rules
        )  # reading checks the limits
        return [Advanced(was, sheet, points, "" if payer is identity else payer.name, spare)]

    def preview(self, state: State, seat: Seat) -> Preview:
        identity = ADVANCING.named(state, seat, self.identity)
        shelves = shelf.trait_options(identity.sheet, state.rules)
        options = {"enhancement": shelves["enhancements"], "preternae": shelves["preternae"]}
        points, _ = self._price(identity.sheet, to_spare(state, identity))
        worth = (
            shelf.worth_in_words(identity.sheet, state.rules, self.enhancement)
            if self.enhancement
            else ""
        )
        lines = (worth,) if worth else ()
        return Preview(
            lines, _price_in_words(points), options=options, warnings=warnings_among(lines)
        )

    @property
    def _new_trait(self) -> Trait | None:
        return self.skill or self.enhancement or self.preternae or self.sphere

    def _after_purchase(self, sheet: Sheet, rules: Rules) -> Sheet:
        traits = self.skill, self.enhancement, self.preternae, self.sphere
        if sum(map(bool, (self.attribute, self.vitality, self.upgrade, *traits))) != 1:
            raise Malformed(
                "A development point buys one thing: an “attribute”, “vitality”, an “upgrade”, "
                "or a new “skill”, “enhancement”, “preternae” or “sphere”."
            )
        if self.attribute:
            return purchases.raise_attribute(sheet, self.attribute)
        if self.upgrade == "toughness":
            return purchases.toughen(sheet)
        if self.upgrade and not self.trait:
            raise Malformed("Say which “trait” the upgrade is for.")
        if self.upgrade and self.trait:
            return purchases.upgrade_trait(sheet, rules, self.upgrade, self.trait)
        if self._new_trait is None:
            return replace(sheet, extra_vitality=sheet.extra_vitality + 1)
        bought = purchases.add_trait(sheet, rules, self._new_trait)
        gained = bought.enhancements[len(sheet.enhancements) :]
        for why in creation.companions_too_soon(replace(sheet, enhancements=gained)):
            raise Refusal("potential", why)
        return bought

    def _price(self, sheet: Sheet, spare: dict[str, int]) -> tuple[int, dict[str, int]]:
        """Return the price in development points, and what is taken from that which is spare."""
        new = self._new_trait
        if (
            isinstance(new, Sphere)
            and new.kind == "language"
            and not creation.has_a_language(sheet)
        ):
            return 0, {}
        part = LIST_OF[type(new)] if new else "dice" if self.upgrade == "rating" else ""
        cost = new.cost if isinstance(new, Enhancement) else 1
        free = min(cost, spare.get(part, 0))
        return cost - free, {part: free} if free else {}

    @classmethod
    def _prompts(cls, state: State, seat: Seat, with_points: bool) -> Iterator[Prompt]:
        for identity in () if seat.is_gm else ADVANCING.all(state, seat):
            points = state.owner_of(identity).development
            if bool(points) == with_points:
                yield from cls._affordable_prompts(
                    identity.sheet, state.rules, points, *to_spare(state, identity).items()
                )

    @classmethod
    @sheet_cache
    def _affordable_prompts(
        cls, sheet: Sheet, rules: Rules, points: int, *spare: tuple[str, int]
    ) -> list[Prompt]:
        prompts = []
        for prompt, cheapest in cls._purchases(sheet, rules, points):
            price, _ = cls(sheet.name, **cheapest)._price(sheet, dict(spare))
            if price <= points:
                priced = replace(prompt, about=f"Develop {sheet.name}", note=_price_in_words(price))
                prompts.append(priced.giving(identity=sheet.name))
        return prompts

    @classmethod
    def _purchases(
        cls, sheet: Sheet, rules: Rules, points: int
    ) -> Iterator[tuple[Prompt, dict[str, Any]]]:
        """Yield each prompt with the cheapest thing that it sells. Every choice is tried first."""

        def sold(**purchase: Any) -> bool:
            with suppress(Refusal):
                return bool(cls(sheet.name, **purchase)._after_purchase(sheet, rules))
            return False

        raisable = [
            (attribute, sheet.attributes[attribute])
            for attribute in ATTRIBUTES
            if sold(attribute=attribute)
        ]
        scores = (Option(name, name.title(), f"{now} → {now + 1}") for name, now in raisable)
        hint = "An attribute cannot pass one of a higher priority."
        yield (
            cls.ask("Raise an attribute", "play", choice("attribute", "Which?", scores, hint=hint)),
            {},
        )
        for upgrade, label in _UPGRADES.items():
            traits = purchases.upgradable_traits(sheet, rules, upgrade)
            options = (
                _upgrade_option(trait, upgrade)
                for trait in traits
                if sold(upgrade=upgrade, trait=trait.name)
            )
            given = {"upgrade": upgrade}
            yield cls.ask(label, "play", choice("trait", "Which?", options), given=given), given
        cheapest = Skill(""), Enhancement(""), Preternae(""), Sphere("", "language")
        for name, example in zip(
            ("skill", "enhancement", "preternae", "sphere"), cheapest, strict=True
        ):
            new = cls.field(name)
            group = replace(new, label="", fields=tuple(_new_trait_fields(new, sheet, rules)))
            yield cls.ask(new.label, "play", group, previewed=True), {name: example}
        caution = f"This spends a development point, of the {points} that there are."
        for label, bought in (
            ("Gain 1 vitality", {"vitality": True}),
            ("Grow tougher", {"upgrade": "toughness"}),
        ):
            if sold(**bought):
                yield cls.ask(label, fields=(), given=bought, caution=caution), {}


def _new_trait_fields(group: Field, sheet: Sheet, rules: Rules) -> Iterator[Field]:
    """Yield the fields of a trait, as far as a new one can have them."""
    for part in map(creation.for_a_new_trait, group.fields):
        if part.name == "skill":
            part = replace(part, options=tuple(Option(name, name) for name in sheet.ratings(rules)))
        if part.name in ("hits", "heals"):
            part = replace(part, most=1)
        is_sphere_amount = group.name == "sphere" and part.name == "amount"
        if part.name not in ("rating", "exceptional", "background") and not is_sphere_amount:
            yield replace(part, required=part.required or part.name == "attribute")


def _upgrade_option(trait: Trait, upgrade: Upgrade) -> Option:
    now, then = getattr(trait, upgrade), purchases.next_level(trait, upgrade)
    if then is True:
        note = ""
    elif then in DURATIONS:
        note = DURATIONS[then].lower()
    else:
        note = f"{now} → {then}"
    return Option(trait.name, trait.name, note)


def _price_in_words(points: int) -> str:
    return count(points, "point") if points else "Free"
