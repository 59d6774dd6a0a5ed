"""Makes starting characters for a purpose. The creation rules alone say what is legal."""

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

MAIN = "Forte"
MOST_SPREADS, MOST_BOUGHT = 150, 8
Score = Callable[[Sheet], float]


def spreads(rules: Rules) -> list[Attributes]:
    """Every legal one, or a fixed sample if there are too many."""
    even, reach = rules.creation_points // len(ATTRIBUTES), rules.creation_points // 10 + 1
    near = range(max(0, even - reach), even + reach + 1)
    shapes = (
        shape
        for shape in combinations_with_replacement(near, len(ATTRIBUTES))
        if sum(shape) == rules.creation_points
        and not creation.review(Sheet(MAIN, attributes=Attributes(*shape)), rules)[0].problems
    )
    found = sorted({order for shape in shapes for order in permutations(shape)})
    chosen = Random(0).sample(found, MOST_SPREADS) if len(found) > MOST_SPREADS else found
    return [Attributes(*each) for each in chosen]


def skilled(attributes: Attributes, answers: tuple[str, ...], rules: Rules) -> Sheet:
    """With one skill of its own, and that and these raised in turn as far as its dice go."""
    sheet = Sheet("A build", attributes=attributes)
    own = Skill(MAIN, rules.base_rating, attributes.strongest)
    for skill in (own, *(Skill(name, rules.base_rating) for name in answers)):
        ratings = range(creation.highest_rating(sheet, rules), rules.base_rating - 1, -1)
        raised = (replace(sheet, skills=(*sheet.skills, replace(skill, rating=n))) for n in ratings)
        sheet = next((each for each in raised if _affordable(each, rules)), sheet)
    return sheet


def equipped(sheet: Sheet, score: Score, rules: Rules) -> Sheet:
    """Buys whatever adds most for its cost, for as long as anything does."""
    for _ in range(MOST_BOUGHT):
        was, spent = score(sheet), _cost(sheet)
        gains = {
            each: (score(each) - was) / (_cost(each) - spent)
            for each in _purchases(sheet)
            if _affordable(each, rules)
        }
        if max(gains.values(), default=0) <= 0:
            break
        sheet = max(gains, key=gains.__getitem__)
    return sheet


def each_trait(sheet: Sheet) -> Iterator[Sheet]:
    """With one more trait, of each kind that bears on a roll, at its cheapest."""
    had = {each.effect for each in sheet.enhancements}
    for name, effect in EFFECTS.items():
        if effect.roles and name != "story" and name not in had:
            new = Enhancement(effect.label, name, background=not had, **effect.starts_with)
            yield replace(sheet, enhancements=(*sheet.enhancements, new))
    if sheet.unlocked and not sheet.preternae:
        yield replace(sheet, preternae=(Preternae("Preternae", MAIN, hits=1, targets=1),))


def _purchases(sheet: Sheet) -> Iterator[Sheet]:
    for fresh in each_trait(sheet):
        yield fresh
        if fresh.enhancements != sheet.enhancements:  # beside another, it may need to be superior
            yield _upgraded(fresh, -1, superior=True)
    for place, it in enumerate(sheet.enhancements):
        yield _upgraded(sheet, place, amount=it.amount + 1)
        if not it.superior:
            yield _upgraded(sheet, place, superior=True)
    for power in sheet.preternae:
        yield replace(sheet, preternae=(replace(power, hits=power.hits + 1),))


def _upgraded(sheet: Sheet, place: int, **changes: object) -> Sheet:
    enhancements = list(sheet.enhancements)
    enhancements[place] = replace(enhancements[place], **changes)
    return replace(sheet, enhancements=tuple(enhancements))


def _cost(sheet: Sheet) -> int:
    return sum(each.cost for each in sheet.usable)


def _affordable(sheet: Sheet, rules: Rules) -> bool:
    """Whether its attributes pay for the rest, whatever they are."""
    return not any(each.problems for each in creation.review(sheet, rules)[1:])
