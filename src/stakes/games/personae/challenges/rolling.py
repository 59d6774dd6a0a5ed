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
from stakes.games.personae.sheets.sheet import Sheet, by_sheet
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

Likely = tuple[tuple[Kind, Choice], ...]
"""How an identity is likely to roll, for those kinds of challenge where that can be told."""
Options = tuple[list[Option], list[Option], list[Option]]
"""A sheet's skills, preternae and enhancements."""

DETAILED = 12
"""Beyond this many identities, automatic skills are listed once, and no more rolls are preset."""
_UNSKILLED = "Alone, it is an unskilled roll of one die. With a skill, it replaces the usual one."


class Rolling(Move[State], kw_only=True):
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
        """Each option is tied to its actor and its kinds, and is preset where it is likely."""
        rules, detailed = state.rules, len(actors) <= DETAILED
        likely = [_likely(state, each) for each in actors[:DETAILED]]
        options = [
            _issuing_options(_unspent(state, each), rules, detailed, rolls)
            for each, rolls in zip(actors, chain(likely, repeat(())), strict=False)
        ]
        skills, powers, enhancements = (tuple(chain(*part)) for part in zip(*options, strict=True))
        if not detailed:
            skills += tuple(Option(name, name, when=only_for(name)) for name in AUTOMATIC)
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
        sheet = _unspent(state, reactor)
        skills = _skills(sheet, state.rules, True)
        enhancements = [
            _option(it) for it in sheet.enhancements if not it.unasked and role in it.does.roles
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
            Option(it.name, it.name, str(it), {"actor": (each.name,)} if issuing else {})
            for each in rollers
            for it in each.sheet.spheres
            if it.name in state.free_expertise(each)
        )
        has_critical = any(state.free_criticals(each) for each in rollers if each.criticals)
        return [
            choice("expertise", "Expertise", spheres, required=False, extra=True),
            cls.field("modifier"),
            *([cls.field("critical")] if has_critical else []),
        ]

    def chosen(
        self,
        state: State,
        identity: Identity,
        role: Role,
        skill: str | None,
        preternae: str | None = None,
        extra_hits: int = 0,
    ) -> Choice:
        """The roll that these fields ask for, if the identity has all that it takes."""
        extras = self.modifier, self.enhancement, self.expertise, self.critical
        asked = Choice(skill, self.attribute, preternae, *extras)
        roll = pools.checked(identity.sheet, state.rules, asked, role)
        state.require_unspent(identity, pools.limited(identity.sheet, roll, role))
        if roll.expertise and roll.expertise not in state.free_expertise(identity):
            detail = f"{identity.name} has drawn on {roll.expertise} already this game session."
            raise Refusal("expertise_used", detail)
        if roll.critical + extra_hits > (free := state.free_criticals(identity)):
            if state.rules.criticals == "off":
                raise Refusal("house_rule", "This table plays without criticals.")
            raise Refusal("no_critical", f"{identity.name} has {count(free, 'critical')} to spend.")
        return roll


def _likely(state: State, actor: Identity) -> Likely:
    rolls = ((kind, likely_roll(state, actor, kind)) for kind in pools.KINDS)
    return tuple([(kind, roll) for kind, roll in rolls if roll])


def _unspent(state: State, it: Identity) -> Sheet:
    """Its sheet, without the limited traits that it cannot use now."""
    if not (sheet := it.sheet).limited:
        return sheet
    enhancements = tuple(each for each in sheet.enhancements if state.is_unspent(it, each))
    powers = tuple(each for each in sheet.preternae if state.is_unspent(it, each))
    return replace(sheet, enhancements=enhancements, preternae=powers)


def _option(it: Enhancement, **when: tuple[Any, ...]) -> Option:
    words = str(replace(it, skill=None, background=False))
    return Option(it.name, it.name, words, when | ({"skill": (it.skill,)} if it.skill else {}))


@by_sheet
def _skills(sheet: Sheet, rules: Rules, detailed: bool) -> list[Option]:
    return [
        Option(name, name, f"{rating}d{signed(sheet.attributes[attribute])}")
        for name, (rating, attribute) in sheet.ratings(rules).items()
        if detailed or name not in AUTOMATIC
    ]


@by_sheet
def _issuing_options(sheet: Sheet, rules: Rules, detailed: bool, likely: Likely) -> Options:
    def tied(options: list[Option], part: str) -> list[Option]:
        preset = _preset(options, sheet.name, likely, part)
        return [replace(each, when={"actor": (sheet.name,)} | each.when) for each in preset]

    skills = [replace(each, when=only_for(each.label)) for each in _skills(sheet, rules, detailed)]
    powers = [
        Option(it.name, it.name, str(it), only_for(hits=it.hits), sets={"skill": it.skill})
        for it in sheet.preternae
        if not it.only_heals
    ]
    enhancements = []
    for it in (each for each in sheet.enhancements if not each.unasked):
        if kinds := tuple(
            k for k in pools.KINDS if pools.role_in(k, issuing=True) in it.does.roles
        ):
            enhancements.append(_option(it) if kinds == pools.KINDS else _option(it, kind=kinds))
    return tied(skills, "skill"), tied(powers, "preternae"), tied(enhancements, "enhancement")


def _preset(options: Iterable[Option], actor: str, likely: Likely, part: str) -> Iterator[Option]:
    """Each is preset for the kinds whose likely roll has it, for as long as the skill is kept."""
    for option in options:
        rolls = {kind: roll for kind, roll in likely if getattr(roll, part) == option.value}
        preset: dict[str, tuple[Any, ...]] = {"actor": (actor,), "kind": tuple(rolls)}
        if part != "skill":
            preset["skill"] = tuple(roll.skill for roll in rolls.values())
        yield replace(option, preset=preset) if rolls else option


def only_for(skill: str | None = None, hits: int = 0) -> dict[str, tuple[Any, ...]]:
    """An option's `when`, if it does not suit every kind of challenge."""
    kinds = pools.kinds_for(skill, hits)
    return {} if kinds == pools.KINDS else {"kind": kinds}
