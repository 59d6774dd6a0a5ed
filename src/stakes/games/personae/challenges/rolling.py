"""The fields that say how one side rolls, for issuing and answering alike."""

from itertools import chain
from typing import Annotated, Any

from stakes.games.personae.cast.sheet import AUTOMATIC, TITLES, Attribute, Sheet, by_sheet
from stakes.games.personae.challenges import pools
from stakes.games.personae.challenges.pools import Choice
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.state import Identity, State
from stakes.rules import Field, Meta, Move, Name, Option, Refusal, about, choice, count, signed

DETAILED = 12
"""Beyond this many identities, automatic skills are listed once and without their dice."""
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
    critical: Annotated[bool, about("Spend a critical to succeed without rolling")] = False

    @classmethod
    def roll_fields(cls, state: State, rollers: list[Identity], issuing: bool) -> list[Field]:
        """The skill comes first. When issuing, each option is tied to its actor and its kinds."""
        rules, detailed = state.rules, len(rollers) <= DETAILED
        options = [_options(each.sheet, rules, issuing, detailed) for each in rollers]
        skills, enhancements = (tuple(chain(*(each[part] for each in options))) for part in (0, 1))
        if not detailed:
            skills += tuple(Option(name, name, when=only_for(name)) for name in AUTOMATIC)
        spheres = (
            Option(name, name, "+1 die", {"actor": (each.name,)} if issuing else {})
            for each in rollers
            if each.sheet.spheres
            for name in state.free_expertise(each)
        )
        has_critical = any(state.free_criticals(each) for each in rollers if each.criticals)
        return [
            choice("skill", "Skill", skills, required=False),
            choice("enhancement", "Enhancement", enhancements, required=False),
            choice("expertise", "Expertise", spheres, required=False, extra=True),
            cls.field("attribute"),
            cls.field("modifier"),
            *([cls.field("critical")] if has_critical else []),
        ]

    def chosen(
        self,
        state: State,
        identity: Identity,
        skill: str | None,
        preternae: str | None = None,
        extra_hits: int = 0,
    ) -> Choice:
        """The roll that these fields ask for, if the identity has all that it takes."""
        extras = self.modifier, self.enhancement, self.expertise, self.critical
        asked = Choice(skill, self.attribute, preternae, *extras)
        roll = pools.checked(identity.sheet, state.rules, asked)
        if roll.expertise and roll.expertise not in state.free_expertise(identity):
            detail = f"{identity.name} has drawn on {roll.expertise} already this game session."
            raise Refusal("expertise_used", detail)
        if roll.critical + extra_hits > (free := state.free_criticals(identity)):
            if state.rules.criticals == "off":
                raise Refusal("house_rule", "This table plays without criticals.")
            raise Refusal("no_critical", f"{identity.name} has {count(free, 'critical')} to spend.")
        return roll


@by_sheet
def _options(
    sheet: Sheet, rules: Rules, issuing: bool, detailed: bool
) -> tuple[list[Option], list[Option]]:
    """Its skills and its enhancements."""
    skills, enhancements = [], []
    when: dict[str, tuple[Any, ...]] = {"actor": (sheet.name,)} if issuing else {}
    for name, (rating, attribute) in sheet.ratings(rules).items():
        if detailed or name not in AUTOMATIC:
            note = f"{rating}d{signed(sheet.attributes[attribute])}"
            skills.append(Option(name, name, note, when and when | only_for(name)))
    for one in (one for one in sheet.enhancements if not one.superior):
        # With no skill picked, preternae may supply the one that it needs.
        fits = {"skill": (one.skill, None)} if one.skill else {}
        enhancements.append(Option(one.name, one.name, str(one), when | fits))
    return skills, enhancements


def only_for(skill: str | None = None, hits: int = 0) -> dict[str, tuple[Any, ...]]:
    """An option's `when`, if it does not suit every kind of challenge."""
    kinds = pools.kinds_for(skill, hits)
    return {} if kinds == pools.KINDS else {"kind": kinds}
