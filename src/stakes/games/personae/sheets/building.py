"""Building starting characters for a purpose. The creation rules alone say what is legal."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, permutations
from random import Random

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets import creation
from stakes.games.personae.sheets.attributes import ATTRIBUTES, Attributes
from stakes.games.personae.sheets.effects import EFFECTS
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.traits import Enhancement, Preternae, Skill
from stakes.rules import replace

MAIN_SKILL = "Forte"
MOST_SPREADS, MOST_BOUGHT = 150, 8
Scorer = Callable[[Sheet], float]


def spreads(rules: Rules) -> list[Attributes]:
    """Return every legal spread of attributes, or a fixed sample if there are too many."""
    even, reach = rules.creation_points // len(ATTRIBUTES), rules.creation_points // 10 + 1
    near = range(max(0, even - reach), even + reach + 1)
    shapes = (
        shape
        for shape in combinations_with_replacement(near, len(ATTRIBUTES))
        if sum(shape) == rules.creation_points
        and not creation.review(Sheet(MAIN_SKILL, attributes=Attributes(*shape)), rules)[0].problems
    )
    legal = sorted({order for shape in shapes for order in permutations(shape)})
    chosen = Random(0).sample(legal, MOST_SPREADS) if len(legal) > MOST_SPREADS else legal
    return [Attributes(*scores) for scores in chosen]


def with_skills(attributes: Attributes, answers: tuple[str, ...], rules: Rules) -> Sheet:
    """Return a sheet with one unlocked skill, raising that and then `answers` as its dice allow."""
    sheet = Sheet("A build", attributes=attributes)
    own = Skill(MAIN_SKILL, rules.base_rating, attributes.strongest)
    for skill in (own, *(Skill(name, rules.base_rating) for name in answers)):
        ratings = range(creation.highest_rating(sheet, rules), rules.base_rating - 1, -1)
        raised = (
            replace(sheet, skills=(*sheet.skills, replace(skill, rating=rating)))
            for rating in ratings
        )
        sheet = next((candidate for candidate in raised if _affordable(candidate, rules)), sheet)
    return sheet


def with_best_traits(sheet: Sheet, score: Scorer, rules: Rules) -> Sheet:
    """Return the sheet after buying whatever adds most for its cost, while anything does."""
    for _ in range(MOST_BOUGHT):
        was, spent = score(sheet), _cost(sheet)
        gains = {
            candidate: (score(candidate) - was) / (_cost(candidate) - spent)
            for candidate in _purchases(sheet)
            if _affordable(candidate, rules)
        }
        if max(gains.values(), default=0) <= 0:
            break
        sheet = max(gains, key=gains.__getitem__)
    return sheet


def with_one_more_trait(sheet: Sheet) -> Iterator[Sheet]:
    """Yield the sheet with one more trait, for each kind that bears on a roll, at its cheapest."""
    had = {enhancement.effect for enhancement in sheet.enhancements}
    for name, effect in EFFECTS.items():
        if effect.roles and name != "story" and name not in had:
            new = Enhancement(effect.label, name, background=not had, **effect.starts_with)
            yield replace(sheet, enhancements=(*sheet.enhancements, new))
    if sheet.unlocked and not sheet.preternae:
        yield replace(sheet, preternae=(Preternae("Preternae", MAIN_SKILL, hits=1, targets=1),))


def _purchases(sheet: Sheet) -> Iterator[Sheet]:
    for fresh in with_one_more_trait(sheet):
        yield fresh
        if fresh.enhancements != sheet.enhancements:  # beside another, it may need to be superior
            yield _upgraded(fresh, -1, superior=True)
    for place, enhancement in enumerate(sheet.enhancements):
        yield _upgraded(sheet, place, amount=enhancement.amount + 1)
        if not enhancement.superior:
            yield _upgraded(sheet, place, superior=True)
    for power in sheet.preternae:
        yield replace(sheet, preternae=(replace(power, hits=power.hits + 1),))


def _upgraded(sheet: Sheet, place: int, **changes: object) -> Sheet:
    enhancements = list(sheet.enhancements)
    enhancements[place] = replace(enhancements[place], **changes)
    return replace(sheet, enhancements=tuple(enhancements))


def _cost(sheet: Sheet) -> int:
    return sum(trait.cost for trait in sheet.usable)


def _affordable(sheet: Sheet, rules: Rules) -> bool:
    """Return whether a sheet's attributes, legal or not, pay for the rest of it."""
    return not any(budget.problems for budget in creation.review(sheet, rules)[1:])
