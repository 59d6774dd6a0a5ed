"""The best starting characters, and what their parts are worth."""

from functools import partial
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from msgspec import to_builtins

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.head_to_head import (
    Comparer,
    in_a_fight,
    in_challenges,
    lead_in_a_fight,
)
from stakes.games.personae.sheets import building, ready_made
from stakes.games.personae.sheets.attributes import ATTRIBUTES, SHORT, Attributes
from stakes.games.personae.sheets.sheet import Sheet
from stakes.rules import Meta, about, listed, replace
from stakes.rules.lab import Exhibit, Report, Span, Spans, Study, percent

_EVEN = Attributes(*[2] * len(ATTRIBUTES))
_NOTES = (
    "It tries each legal spread of attributes, with one skill on the strongest, and buys traits "
    "one at a time for what they add. So a better build may exist. The figures are exact.",
    "Each is held against the six ready-made characters. A fight is a duel with no criticals or "
    "limited traits, and a coin says who starts. In challenges each uses its best skill against "
    "the other’s Counter and Steel.",
    "A worth is the points above 50% by which a character with 2 in everything beats its twin. "
    "For an attribute, the twin has 1, and the second point buys what it best can. For a trait, it "
    "is the only one that either has, serves any skill, and is used only where it helps.",
)


class Purpose(NamedTuple):
    name: str
    answers: tuple[str, ...]
    chance: Comparer
    promise: Comparer

    def build(self, attributes: Attributes, rules: Rules) -> Sheet:
        sheet = building.with_skills(attributes, self.answers, rules)
        return building.with_best_traits(sheet, partial(_overall, self.promise, rules), rules)


FIGHTS = Purpose("fights", ("Defend", "Steel"), in_a_fight, lead_in_a_fight)
CHALLENGES = Purpose("challenges", ("Counter", "Steel"), in_challenges, in_challenges)
Worths = dict[str, dict[str, float]]


class Build(NamedTuple):
    sheet: Sheet
    wins: dict[str, float]


class Builds(Study[Rules], tag="builds"):
    """Ranks legal starting characters, and says what each attribute and kind of trait is worth."""

    title, question, slow = "Builds", "Is there a best build?", True
    rules_used = ("effect_cap", "creation_points", "base_vitality", "base_rating")
    top: Annotated[int, Meta(ge=1, le=20), about("Builds", "How many to show of each.")] = 5

    def run(self, rules: Rules) -> Report:
        fighters, talkers = (self._best(purpose, rules) for purpose in (FIGHTS, CHALLENGES))
        attributes, traits = _attributes(rules), _traits(rules)
        idle = [name.title() for name, worths in attributes.items() if max(worths.values()) < 0.005]
        findings = [
            f"The best fighter beats the ready-mades {percent(fighters[0].wins['fights'], 1)} of "
            f"the time: {_build_in_words(fighters[0].sheet)}",
            f"The best in nonviolent challenges wins {percent(talkers[0].wins['challenges'], 1)} "
            f"of them: {_build_in_words(talkers[0].sheet)}",
            *([f"A second point of {listed(idle, 'or')} adds nothing to either."] if idle else []),
        ]
        return Report(
            tuple(findings),
            notes=_NOTES,
            exhibits=(
                _ranking("The best in fights", fighters),
                _ranking("The best in nonviolent challenges", talkers),
                _worths("What the second point of an attribute is worth", attributes),
                _worths("What a trait is worth", traits),
            ),
            charts=(_chart("An attribute", attributes), _chart("A trait", traits)),
            data=lambda: {
                "builds": [*map(_data, fighters)],
                "nonviolent": [*map(_data, talkers)],
                "attributes": attributes,
                "traits": traits,
            },
        )

    def _best(self, purpose: Purpose, rules: Rules) -> list[Build]:
        built = (purpose.build(spread, rules) for spread in building.spreads(rules))
        likely = sorted(built, key=partial(_overall, purpose.promise, rules), reverse=True)
        builds = [
            Build(
                sheet,
                {use.name: _overall(use.chance, rules, sheet) for use in (FIGHTS, CHALLENGES)},
            )
            for sheet in likely[: 2 * self.top]
        ]
        return sorted(builds, key=lambda build: -build.wins[purpose.name])[: self.top]


def _overall(against: Comparer, rules: Rules, sheet: Sheet) -> float:
    return fmean(against(sheet, other, rules) for other in ready_made.CHARACTERS)


def _attributes(rules: Rules) -> Worths:
    def worth(purpose: Purpose, name: str) -> float:
        twin = purpose.build(replace(_EVEN, **{name: 1}), rules)
        even = building.with_skills(_EVEN, purpose.answers, rules)
        even = replace(even, enhancements=twin.enhancements, preternae=twin.preternae)
        best = building.with_best_traits(
            even, lambda sheet: purpose.promise(sheet, twin, rules), rules
        )
        return purpose.chance(best, twin, rules) - 0.5

    return {
        name: {purpose.name: worth(purpose, name) for purpose in (FIGHTS, CHALLENGES)}
        for name in ATTRIBUTES
    }


def _traits(rules: Rules) -> Worths:
    worths: Worths = {}
    for purpose in (FIGHTS, CHALLENGES):
        twin = building.with_skills(_EVEN, purpose.answers, rules)
        for sheet in building.with_one_more_trait(twin):
            (trait,) = sheet.usable
            name = trait.name + (f" (costs {trait.cost})" if trait.cost > 1 else "")
            worths.setdefault(name, {})[purpose.name] = purpose.chance(sheet, twin, rules) - 0.5
    return worths


def _build_in_words(sheet: Sheet) -> str:
    return f"{_attributes_in_words(sheet)}. Its traits: {_traits_in_words(sheet)}."


def _attributes_in_words(sheet: Sheet) -> str:
    return ", ".join(f"{short.upper()} {sheet.attributes[name]}" for short, name in SHORT.items())


def _traits_in_words(sheet: Sheet) -> str:
    enhancements = (
        str(replace(enhancement, background=False)) for enhancement in sheet.enhancements
    )
    powers = (f"preternae of {replace(power, skill=None)}" for power in sheet.preternae)
    return "; ".join([*enhancements, *powers]) or "no traits"


def _ranking(title: str, builds: list[Build]) -> Exhibit:
    rows = (
        (
            _attributes_in_words(sheet),
            _traits_in_words(sheet),
            *(percent(share, 1) for share in wins.values()),
        )
        for sheet, wins in builds
    )
    return Exhibit(title, ("", "Traits, for any skill", "Fights", "Challenges"), tuple(rows))


def _worths(title: str, worths: Worths) -> Exhibit:
    rows = (
        (name.capitalize(), *(f"{100 * worth:+.1f}" for worth in by_purpose.values()))
        for name, by_purpose in worths.items()
    )
    return Exhibit(title, ("", "Fights", "Challenges"), tuple(rows))


def _chart(what: str, worths: Worths) -> Spans:
    spans = (
        Span(name.capitalize(), *[by_purpose["fights"]] * 3) for name, by_purpose in worths.items()
    )
    ranked = sorted(spans, key=lambda span: -span.value)
    return Spans(f"{what}: what it adds to the chance of a fight", tuple(ranked), True)


def _data(build: Build) -> dict[str, Any]:
    return {"sheet": to_builtins(build.sheet), **build.wins}
