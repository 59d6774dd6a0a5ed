"""The fields that say how one side rolls, for issuing and answering alike."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Annotated, Any

from stakes.games.personae.challenges.habits import likely_roll
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets import pools
from stakes.games.personae.sheets.attributes import AUTOMATIC, TITLES, Attribute
from stakes.games.personae.sheets.effects import Role
from stakes.games.personae.sheets.pools import Choice, Kind
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.games.personae.sheets.traits import Enhancement
from stakes.games.personae.state import Identity, State
from stakes.rules import (
    Field,
    Meta,
    Move,
    Name,
    Option,
    Refusal,
    about,
    choice,
    count,
    replace,
    signed,
)

LikelyRolls = tuple[tuple[Kind, Choice], ...]
"""How an identity is likely to roll, for those kinds of challenge where that can be told."""
Options = tuple[list[Option], list[Option], list[Option]]
"""A sheet's skills, preternae and enhancements."""

MOST_DETAILED = 12
"""The most identities whose rolls are preset. With more, automatic skills are listed only once."""
_UNSKILLED = "Alone, it is an unskilled roll of one die. With a skill, it replaces the usual one."


class RollingMove(Move[State], kw_only=True):
    skill: Name | None = None
    attribute: Annotated[
        Attribute | None, about("Attribute", _UNSKILLED, labels=TITLES, extra=True)
    ] = None
    modifier: Annotated[
        int, Meta(ge=-100, le=100), about("Modifier", required=False, value=None, extra=True)
    ] = 0
    enhancement: Name | None = None
    expertise: Name | None = None
    critical: Annotated[bool, about("Spend a critical, and need no roll")] = False

    @classmethod
    def issuing_fields(cls, state: State, actors: list[Identity]) -> list[Field]:
        """Return an actor's fields, with each option tied to its actor and kinds of challenge."""
        rules, detailed = state.rules, len(actors) <= MOST_DETAILED
        likely = [_likely_rolls(state, actor) for actor in actors[:MOST_DETAILED]]
        options = [
            _issuing_options(_unspent_sheet(state, actor), rules, detailed, rolls)
            for actor, rolls in zip(actors, chain(likely, repeat(())), strict=False)
        ]
        skills, powers, enhancements = (tuple(chain(*part)) for part in zip(*options, strict=True))
        if not detailed:
            skills += tuple(Option(name, name, when=when_kind_suits(name)) for name in AUTOMATIC)
        attribute = cls.field("attribute")
        added = _preset(attribute.options, actors[0].name, likely[0], "attribute")
        return [
            choice("skill", "Skill", skills, required=False),
            choice("preternae", "Preternae", powers, required=False),
            choice("enhancement", "Enhancement", enhancements, required=False),
            replace(attribute, options=tuple(added)),
            *cls._extras(state, actors, issuing=True),
        ]

    @classmethod
    def answering_fields(
        cls, state: State, reactor: Identity, likely: Choice, role: Role
    ) -> list[Field]:
        sheet = _unspent_sheet(state, reactor)
        skills = _skills(sheet, state.rules, True)
        enhancements = [
            _option(enhancement)
            for enhancement in sheet.enhancements
            if not enhancement.always_applies and role in enhancement.behaviour.roles
        ]
        label = f"Skill, if not {likely.skill}"
        return [
            choice("skill", label, skills, required=False, value=likely.skill, extra=True),
            choice("enhancement", "Enhancement", enhancements, False, value=likely.enhancement),
            cls.field("attribute"),
            *cls._extras(state, [reactor], issuing=False),
        ]

    @classmethod
    def _extras(cls, state: State, rollers: list[Identity], issuing: bool) -> list[Field]:
        spheres = (
            Option(
                sphere.name, sphere.name, str(sphere), {"actor": (roller.name,)} if issuing else {}
            )
            for roller in rollers
            for sphere in roller.sheet.spheres
            if sphere.name in state.free_expertise(roller)
        )
        has_critical = any(state.free_criticals(roller) for roller in rollers if roller.criticals)
        return [
            choice("expertise", "Expertise", spheres, required=False, extra=True),
            cls.field("modifier"),
            *([cls.field("critical")] if has_critical else []),
        ]

    def checked_roll(
        self,
        state: State,
        identity: Identity,
        role: Role,
        skill: str | None,
        preternae: str | None = None,
        extra_hits: int = 0,
    ) -> Choice:
        """Return the roll that these fields ask for, or refuse if the identity cannot make it."""
        extras = self.modifier, self.enhancement, self.expertise, self.critical
        asked = Choice(skill, self.attribute, preternae, *extras)
        roll = pools.checked_choice(identity.sheet, state.rules, asked, role)
        state.require_unspent(identity, pools.limited_traits(identity.sheet, roll, role))
        if roll.expertise and roll.expertise not in state.free_expertise(identity):
            detail = f"{identity.name} has drawn on {roll.expertise} already this game session."
            raise Refusal("expertise_used", detail)
        if roll.critical + extra_hits > (free := state.free_criticals(identity)):
            if state.rules.criticals == "off":
                raise Refusal("house_rule", "This table plays without criticals.")
            raise Refusal("no_critical", f"{identity.name} has {count(free, 'critical')} to spend.")
        return roll


def _likely_rolls(state: State, actor: Identity) -> LikelyRolls:
    rolls = ((kind, likely_roll(state, actor, kind)) for kind in pools.KINDS)
    return tuple([(kind, roll) for kind, roll in rolls if roll])


def _unspent_sheet(state: State, identity: Identity) -> Sheet:
    """Return an identity's sheet without the limited traits that it cannot use now."""
    sheet = identity.sheet
    if not sheet.limited:
        return sheet
    enhancements = tuple(
        enhancement for enhancement in sheet.enhancements if state.is_unspent(identity, enhancement)
    )
    powers = tuple(power for power in sheet.preternae if state.is_unspent(identity, power))
    return replace(sheet, enhancements=enhancements, preternae=powers)


def _option(enhancement: Enhancement, **when: tuple[Any, ...]) -> Option:
    words = str(replace(enhancement, skill=None, background=False))
    return Option(
        enhancement.name,
        enhancement.name,
        words,
        when | ({"skill": (enhancement.skill,)} if enhancement.skill else {}),
    )


@sheet_cache
def _skills(sheet: Sheet, rules: Rules, detailed: bool) -> list[Option]:
    return [
        Option(name, name, f"{rating}d{signed(sheet.attributes[attribute])}")
        for name, (rating, attribute) in sheet.ratings(rules).items()
        if detailed or name not in AUTOMATIC
    ]


@sheet_cache
def _issuing_options(sheet: Sheet, rules: Rules, detailed: bool, likely: LikelyRolls) -> Options:
    def tied(options: list[Option], part: str) -> list[Option]:
        preset = _preset(options, sheet.name, likely, part)
        return [replace(option, when={"actor": (sheet.name,)} | option.when) for option in preset]

    skills = [
        replace(option, when=when_kind_suits(option.label))
        for option in _skills(sheet, rules, detailed)
    ]
    powers = [
        Option(
            power.name,
            power.name,
            str(power),
            when_kind_suits(hits=power.hits),
            sets={"skill": power.skill},
        )
        for power in sheet.preternae
        if not power.only_heals
    ]
    enhancements = []
    for enhancement in (
        enhancement for enhancement in sheet.enhancements if not enhancement.always_applies
    ):
        roles = enhancement.behaviour.roles
        kinds = tuple(kind for kind in pools.KINDS if pools.role_in(kind, issuing=True) in roles)
        if kinds:
            enhancements.append(
                _option(enhancement) if kinds == pools.KINDS else _option(enhancement, kind=kinds)
            )
    return tied(skills, "skill"), tied(powers, "preternae"), tied(enhancements, "enhancement")


def _preset(
    options: Iterable[Option], actor: str, likely: LikelyRolls, part: str
) -> Iterator[Option]:
    """Yield the options, each preset for the kinds whose likely roll has it, with that skill."""
    for option in options:
        rolls = {kind: roll for kind, roll in likely if getattr(roll, part) == option.value}
        preset: dict[str, tuple[Any, ...]] = {"actor": (actor,), "kind": tuple(rolls)}
        if part != "skill":
            preset["skill"] = tuple(roll.skill for roll in rolls.values())
        yield replace(option, preset=preset) if rolls else option


def when_kind_suits(skill: str | None = None, hits: int = 0) -> dict[str, tuple[Any, ...]]:
    """Return an option's `when`, which is empty if it suits every kind of challenge."""
    kinds = pools.kinds_for(skill, hits)
    return {} if kinds == pools.KINDS else {"kind": kinds}
