"""The best starting characters, and what their parts are worth."""

from functools import partial
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from msgspec import to_builtins

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.odds.rivalry import Against, in_a_fight, in_challenges, lead_in_a_fight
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
    chance: Against
    promise: Against

    def built(self, attributes: Attributes, rules: Rules) -> Sheet:
        sheet = building.skilled(attributes, self.answers, rules)
        return building.equipped(sheet, partial(_overall, self.promise, rules), rules)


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
        fighters, talkers = (self._best(each, rules) for each in (FIGHTS, CHALLENGES))
        attributes, traits = _attributes(rules), _traits(rules)
        idle = [name.title() for name, it in attributes.items() if max(it.values()) < 0.005]
        findings = [
            f"The best fighter beats the ready-mades {percent(fighters[0].wins['fights'], 1)} of "
            f"the time: {_spread(fighters[0].sheet)}. Its traits: {_kit(fighters[0].sheet)}.",
            f"The best in nonviolent challenges wins {percent(talkers[0].wins['challenges'], 1)} "
            f"of them: {_spread(talkers[0].sheet)}. Its traits: {_kit(talkers[0].sheet)}.",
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
        built = (purpose.built(each, rules) for each in building.spreads(rules))
        likely = sorted(built, key=partial(_overall, purpose.promise, rules), reverse=True)
        builds = [
            Build(
                sheet, {it.name: _overall(it.chance, rules, sheet) for it in (FIGHTS, CHALLENGES)}
            )
            for sheet in likely[: 2 * self.top]
        ]
        return sorted(builds, key=lambda each: -each.wins[purpose.name])[: self.top]


def _overall(against: Against, rules: Rules, sheet: Sheet) -> float:
    return fmean(against(sheet, other, rules) for other in ready_made.CHARACTERS)


def _attributes(rules: Rules) -> Worths:
    def worth(it: Purpose, name: str) -> float:
        twin = it.built(replace(_EVEN, **{name: 1}), rules)
        even = building.skilled(_EVEN, it.answers, rules)
        even = replace(even, enhancements=twin.enhancements, preternae=twin.preternae)
        best = building.equipped(even, lambda sheet: it.promise(sheet, twin, rules), rules)
        return it.chance(best, twin, rules) - 0.5

    return {name: {it.name: worth(it, name) for it in (FIGHTS, CHALLENGES)} for name in ATTRIBUTES}


def _traits(rules: Rules) -> Worths:
    found: Worths = {}
    for it in (FIGHTS, CHALLENGES):
        twin = building.skilled(_EVEN, it.answers, rules)
        for sheet in building.each_trait(twin):
            (trait,) = sheet.usable
            name = trait.name + (f" (costs {trait.cost})" if trait.cost > 1 else "")
            found.setdefault(name, {})[it.name] = it.chance(sheet, twin, rules) - 0.5
    return found


def _spread(sheet: Sheet) -> str:
    return ", ".join(f"{short.upper()} {sheet.attributes[name]}" for short, name in SHORT.items())


def _kit(sheet: Sheet) -> str:
    enhancements = (str(replace(each, background=False)) for each in sheet.enhancements)
    powers = (f"preternae of {replace(each, skill=None)}" for each in sheet.preternae)
    return "; ".join([*enhancements, *powers]) or "no traits"


def _ranking(title: str, builds: list[Build]) -> Exhibit:
    rows = ((_spread(it), _kit(it), *(percent(n, 1) for n in wins.values())) for it, wins in builds)
    return Exhibit(title, ("", "Traits, for any skill", "Fights", "Challenges"), tuple(rows))


def _worths(title: str, worths: Worths) -> Exhibit:
    rows = (
        (name.capitalize(), *(f"{100 * n:+.1f}" for n in it.values()))
        for name, it in worths.items()
    )
    return Exhibit(title, ("", "Fights", "Challenges"), tuple(rows))


def _chart(what: str, worths: Worths) -> Spans:
    spans = (Span(name.capitalize(), *[it["fights"]] * 3) for name, it in worths.items())
    ranked = sorted(spans, key=lambda each: -each.value)
    return Spans(f"{what}: what it adds to the chance of a fight", tuple(ranked), True)


def _data(build: Build) -> dict[str, Any]:
    return {"sheet": to_builtins(build.sheet), **build.wins}
