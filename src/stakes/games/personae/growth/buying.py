"""Developing a character: with what its making left to spare, and then with development points."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

from msgspec import to_builtins

from stakes.games.personae.consequences.earning import of_the_chorus
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds import shelf
from stakes.games.personae.sheets import creation, purchases
from stakes.games.personae.sheets.attributes import ATTRIBUTES, Attribute
from stakes.games.personae.sheets.purchases import LIST_OF, Upgrade
from stakes.games.personae.sheets.sheet import Sheet, by_sheet, rated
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


def _negated(state: State, seat: Seat, it: Identity) -> Refusal | None:
    return Refusal("cannot_advance", f"{it.name} is negated.") if it.negated else None


ADVANCING: Identities = OWN.unless(of_the_chorus, _negated, in_a_challenge)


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
        it, payer = state.identities[self.sheet.name], self.paid_by or self.sheet.name
        spare = it.spare
        if self.points or spare is not None:
            # From its first point on, what a character has to spare cannot be read off its sheet.
            had = creation.spare(self.was, state.rules) if spare is None else spare
            spare = {part: left - self.spare.get(part, 0) for part, left in had.items()}
            prowess = self.sheet.attributes.prowess - self.was.attributes.prowess
            spare["dice"] += creation.DICE_A_POINT * prowess
        state = state.amend(it.name, known=self.sheet, spare=spare, advanced=spare is not None)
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


def to_spare(state: State, it: Identity) -> dict[str, int]:
    return creation.spare(it.sheet, state.rules) if it.spare is None else it.spare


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
    """The one that `upgrade` is for."""

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        return cls._shops(state, seat, with_points=True)

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        return (replace(each, place="menu") for each in cls._shops(state, seat, with_points=False))

    def events(self, state: State, seat: Seat) -> Events:
        it = ADVANCING.named(state, seat, self.identity)
        was, payer = it.sheet, state.owner_of(it)
        # Priorities are fixed from here on, or they would just follow the scores.
        bought = self._bought(replace(was, priorities=tuple(was.ranking)), state.rules)
        points, spare = self._price(was, to_spare(state, it))
        if points > payer.development:
            has = (
                count(payer.development, "development point")
                if payer.development
                else "no development point"
            )
            raise Refusal(
                "cannot_advance", f"That takes {points}, and {payer.name} has {has} to spend."
            )
        sheet = rated(read(Sheet, to_builtins(bought)), state.rules)  # read holds it to the limits
        return [Advanced(was, sheet, points, "" if payer is it else payer.name, spare)]

    def preview(self, state: State, seat: Seat) -> Preview:
        it = ADVANCING.named(state, seat, self.identity)
        shelves = shelf.shelves(it.sheet, state.rules)
        options = {"enhancement": shelves["enhancements"], "preternae": shelves["preternae"]}
        points, _ = self._price(it.sheet, to_spare(state, it))
        worth = shelf.worth(it.sheet, state.rules, self.enhancement) if self.enhancement else ""
        lines = (worth,) if worth else ()
        return Preview(lines, _priced(points), options=options, warnings=warnings_among(lines))

    @property
    def _new(self) -> Trait | None:
        return self.skill or self.enhancement or self.preternae or self.sphere

    def _bought(self, sheet: Sheet, rules: Rules) -> Sheet:
        traits = self.skill, self.enhancement, self.preternae, self.sphere
        if sum(map(bool, (self.attribute, self.vitality, self.upgrade, *traits))) != 1:
            raise Malformed(
                "A development point buys one thing: an “attribute”, “vitality”, an “upgrade”, "
                "or a new “skill”, “enhancement”, “preternae” or “sphere”."
            )
        if self.attribute:
            return purchases.raised(sheet, self.attribute)
        if self.upgrade == "toughness":
            return purchases.toughened(sheet)
        if self.upgrade and not self.trait:
            raise Malformed("Say which “trait” the upgrade is for.")
        if self.upgrade and self.trait:
            return purchases.upgraded(sheet, rules, self.upgrade, self.trait)
        if self._new is None:
            return replace(sheet, extra_vitality=sheet.extra_vitality + 1)
        bought = purchases.gaining(sheet, rules, self._new)
        for why in creation.companions_too_soon(
            replace(sheet, enhancements=bought.enhancements[len(sheet.enhancements) :])
        ):
            raise Refusal("potential", why)
        return bought

    def _price(self, sheet: Sheet, spare: dict[str, int]) -> tuple[int, dict[str, int]]:
        """The development points, and what is taken from that which is spare."""
        new = self._new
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
    def _shops(cls, state: State, seat: Seat, with_points: bool) -> Iterator[Prompt]:
        for it in () if seat.is_gm else ADVANCING.all(state, seat):
            if bool(points := state.owner_of(it).development) == with_points:
                yield from cls._shop(it.sheet, state.rules, points, *to_spare(state, it).items())

    @classmethod
    @by_sheet
    def _shop(
        cls, sheet: Sheet, rules: Rules, points: int, *spare: tuple[str, int]
    ) -> list[Prompt]:
        found = []
        for prompt, cheapest in cls._purchases(sheet, rules, points):
            price, _ = cls(sheet.name, **cheapest)._price(sheet, dict(spare))
            if price <= points:
                priced = replace(prompt, about=f"Develop {sheet.name}", note=_priced(price))
                found.append(priced.giving(identity=sheet.name))
        return found

    @classmethod
    def _purchases(
        cls, sheet: Sheet, rules: Rules, points: int
    ) -> Iterator[tuple[Prompt, dict[str, Any]]]:
        """Each with the cheapest thing that it sells. Every choice is tried out first."""

        def sold(**purchase: Any) -> bool:
            with suppress(Refusal):
                return bool(cls(sheet.name, **purchase)._bought(sheet, rules))
            return False

        raisable = [(a, sheet.attributes[a]) for a in ATTRIBUTES if sold(attribute=a)]
        scores = (Option(name, name.title(), f"{now} → {now + 1}") for name, now in raisable)
        hint = "An attribute cannot pass one of a higher priority."
        yield (
            cls.ask("Raise an attribute", "play", choice("attribute", "Which?", scores, hint=hint)),
            {},
        )
        for upgrade, label in _UPGRADES.items():
            traits = purchases.upgradable(sheet, rules, upgrade)
            among = (_step(it, upgrade) for it in traits if sold(upgrade=upgrade, trait=it.name))
            given = {"upgrade": upgrade}
            yield cls.ask(label, "play", choice("trait", "Which?", among), given=given), given
        cheapest = Skill(""), Enhancement(""), Preternae(""), Sphere("", "language")
        for name, example in zip(
            ("skill", "enhancement", "preternae", "sphere"), cheapest, strict=True
        ):
            new = cls.field(name)
            group = replace(new, label="", fields=tuple(_new_trait(new, sheet, rules)))
            yield cls.ask(new.label, "play", group, previewed=True), {name: example}
        caution = f"This spends a development point, of the {points} that there are."
        for label, bought in (
            ("Gain 1 vitality", {"vitality": True}),
            ("Grow tougher", {"upgrade": "toughness"}),
        ):
            if sold(**bought):
                yield cls.ask(label, fields=(), given=bought, caution=caution), {}


def _new_trait(group: Field, sheet: Sheet, rules: Rules) -> Iterator[Field]:
    """The parts of a trait, as far as a new one can have them."""
    for part in map(creation.as_new, group.fields):
        if part.name == "skill":
            part = replace(part, options=tuple(Option(name, name) for name in sheet.ratings(rules)))
        if part.name in ("hits", "heals"):
            part = replace(part, most=1)
        if part.name not in ("rating", "exceptional", "background") and (group.name, part.name) != (
            "sphere",
            "amount",
        ):
            yield replace(part, required=part.required or part.name == "attribute")


def _step(it: Trait, upgrade: Upgrade) -> Option:
    now, then = getattr(it, upgrade), purchases.next_level(it, upgrade)
    note = (
        "" if then is True else DURATIONS[then].lower() if then in DURATIONS else f"{now} → {then}"
    )
    return Option(it.name, it.name, note)


def _priced(points: int) -> str:
    return count(points, "point") if points else "Free"
