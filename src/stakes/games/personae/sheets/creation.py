"""The limits on a new character."""

from collections.abc import Iterator
from itertools import pairwise

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.rules import Data, Field, count, listed, replace

PRIORITIES = ("first priority", "second priority", "third priority", "the hindrance")
DICE_A_POINT = 3
"""What each point of Prowess adds to the pool that raises skills."""
COMPANION_POINTS, COMPANION_POTENTIAL = 10, 3


class Budget(Data):
    """How one part of a sheet stands against its limits."""

    part: str
    summary: str
    problems: tuple[str, ...]


def review(sheet: Sheet, rules: Rules) -> list[Budget]:
    rules = replace(rules, creation_points=COMPANION_POINTS) if sheet.companion_of else rules
    spending = _budgets(sheet, rules)
    points = _left(rules.creation_points, sheet.attributes.total, "point")
    skills = _left(*spending["skills"], "skill")
    dice = _left(*spending["dice"], "extra die", "extra dice")
    enhancements = _left(*spending["enhancements"], "point")
    preternae = _left(*spending["preternae"], "point")
    spheres = _left(*spending["spheres"], "sphere")
    derived = f"Vitality {sheet.vitality(rules)}, threshold {sheet.threshold}."
    return [
        Budget("attributes", f"{points}. {derived}", tuple(_attributes(sheet, rules))),
        Budget("priorities", _priorities(sheet), ()),
        Budget(
            "skills",
            f"{skills}, from Competence. {dice}, from Prowess.",
            tuple(_skills(sheet, rules)),
        ),
        Budget(
            "enhancements", f"{enhancements}, from Cunning.", tuple(_enhancements(sheet, rules))
        ),
        Budget("preternae", f"{preternae}, from Resolve.", tuple(_preternae(sheet, rules))),
        Budget("spheres", f"{spheres}, from Knowledge.", tuple(_spheres(sheet, rules))),
    ]


def problems(sheet: Sheet, rules: Rules) -> list[str]:
    """Return every way in which a player's new sheet breaks the creation rules."""
    if rules.creation == "free":
        return []
    return [problem for budget in review(sheet, rules) for problem in budget.problems]


def out_of_order(sheet: Sheet) -> Iterator[str]:
    score = sheet.attributes.__getitem__
    for (upper, lower), (above, below) in zip(
        pairwise(sheet.tiers), pairwise(PRIORITIES), strict=True
    ):
        least, most = min(upper, key=score), max(lower, key=score)
        if score(most) > score(least):
            yield (
                f"{most.title()} ({below}) cannot be {score(most)} while "
                f"{least.title()} ({above}) is {score(least)}."
            )


@sheet_cache
def spare(sheet: Sheet, rules: Rules) -> dict[str, int]:
    """Return the dice, and the slots in each list of traits, that a new character has spare."""
    return {part: max(0, has - spent) for part, (has, spent) in _budgets(sheet, rules).items()}


def has_a_language(sheet: Sheet) -> bool:
    return any(sphere.kind == "language" for sphere in sheet.spheres)


def companions_too_soon(sheet: Sheet) -> Iterator[str]:
    if sheet.potential < COMPANION_POTENTIAL and any(
        enhancement.effect == "companion" for enhancement in sheet.enhancements
    ):
        yield f"A companion takes Potential {COMPANION_POTENTIAL}, and this has {sheet.potential}."


def for_a_new_trait(part: Field) -> Field:
    """Return a field of a trait's form, without what only development buys."""
    if part.name == "effect":  # a companion is gained with a move of its own
        return replace(
            part, options=tuple(option for option in part.options if option.value != "companion")
        )
    if part.name == "duration":
        return replace(part, options=part.options[:2])
    return replace(part, most=1, hint="Development buys more.") if part.name == "targets" else part


def highest_rating(sheet: Sheet, rules: Rules) -> int:
    return max(sheet.threshold, rules.base_rating)


def _priorities(sheet: Sheet) -> str:
    """Return the priorities in words, and whether equal scores leave a choice still to make."""
    score = sheet.attributes.__getitem__
    tied = any(score(upper[-1]) == score(lower[0]) for upper, lower in pairwise(sheet.tiers))
    tiers = " ".join(f"{tier}: {names}." for tier, names in sheet.priorities_in_words())
    unmade = tied and sheet.priorities != sheet.ranking
    return f"Equal scores leave you a choice. Until you make it: {tiers}" if unmade else tiers


def _attributes(sheet: Sheet, rules: Rules) -> Iterator[str]:
    score, total = sheet.attributes.__getitem__, sheet.attributes.total
    if total != rules.creation_points:
        yield f"The attributes must total exactly {rules.creation_points}, and these total {total}."
    if empty := [attribute.title() for attribute in sheet.ranking[:-1] if score(attribute) == 0]:
        hindrance = sheet.ranking[-1].title()
        yield f"Only the hindrance ({hindrance}) may be 0, so raise {listed(empty)}."
    yield from out_of_order(sheet)
    for upper, lower in pairwise(sheet.tiers):
        most, least = max(upper, key=score), min(lower, key=score)
        if score(most) - score(least) > sheet.potential:
            yield (
                f"{most.title()} {score(most)} is too far above {least.title()} {score(least)}: "
                f"one priority may exceed the next by at most your Potential, {sheet.potential}."
            )
    if sheet.extra_vitality:
        yield "Extra vitality is bought later, with development points."
    if sheet.obstacle:
        yield "Only the chorus makes obstacles."
    if sheet.companion_of and sheet.toughness != "minor":
        yield "A companion starts as minor. Its owner’s points make it tougher."


def _skills(sheet: Sheet, rules: Rules) -> Iterator[str]:
    spending = _budgets(sheet, rules)
    competence, unlocked = spending["skills"]
    if unlocked > competence:
        most_skills = count(competence, "skill")
        yield f"Competence {competence} unlocks {most_skills}, and this has {unlocked}."
    dice, spent = spending["dice"]
    if spent > dice:
        prowess = sheet.attributes.prowess
        yield f"Prowess {prowess} gives {dice} dice to raise skills, and this uses {spent}."
    most = highest_rating(sheet, rules)
    for skill in sheet.skills:
        if (skill.rating or 0) > most:
            yield f"{skill.name} is rated {skill.rating}, above your threshold of {most}."


def _enhancements(sheet: Sheet, rules: Rules) -> Iterator[str]:
    yield from companions_too_soon(sheet)
    cunning, spent = _budgets(sheet, rules)["enhancements"]
    if spent > cunning:
        yield (
            f"Cunning {cunning} pays for {count(cunning, 'enhancement')}, and these count as "
            f"{spent}. Each upgrade counts as one more: superior, exceptional, a better reroll, "
            "or a point of amount above 1. Spare Resolve can pay for those."
        )


def _preternae(sheet: Sheet, rules: Rules) -> Iterator[str]:
    for power in sheet.preternae:
        if power.needs_development:
            yield f"{power.name} must start with one target, and as instant or maintained."
    resolve, spent = _budgets(sheet, rules)["preternae"]
    if spent > resolve:
        yield (
            f"Resolve {resolve} pays for {resolve} preternae, and these count as {spent}. "
            "Each hit above 1 counts as one more."
        )


def _spheres(sheet: Sheet, rules: Rules) -> Iterator[str]:
    knowledge, spent = _budgets(sheet, rules)["spheres"]
    if spent > knowledge:
        spheres = count(knowledge, "sphere")
        yield f"Knowledge {knowledge} pays for {spheres}, and these count as {spent}."


def _left(has: int, spent: int, singular: str, many: str = "") -> str:
    if spent > has:
        return f"{count(spent - has, singular, many)} too many"
    return f"{has - spent} of {count(has, singular, many)} left"


@sheet_cache
def _budgets(sheet: Sheet, rules: Rules) -> dict[str, tuple[int, int]]:
    """Return what the attributes give for each part of the sheet, and what that part takes."""
    scores = sheet.attributes
    dice = sum(max(0, (skill.rating or 0) - rules.base_rating) for skill in sheet.skills)
    free = any(enhancement.background for enhancement in sheet.enhancements)
    enhancements = sum(enhancement.cost for enhancement in sheet.enhancements) - free
    preternae = sum(power.cost for power in sheet.preternae)
    # Spare Resolve pays for those upgrades that Cunning cannot.
    upgrades = sum(enhancement.cost - 1 for enhancement in sheet.enhancements)
    lent = max(0, min(scores.resolve - preternae, enhancements - scores.cunning, upgrades))
    return {
        "skills": (scores.competence, len(sheet.unlocked)),
        "dice": (DICE_A_POINT * scores.prowess, dice),
        "enhancements": (scores.cunning, enhancements - lent),
        "preternae": (scores.resolve, preternae + lent),
        "spheres": (
            scores.knowledge,
            sum(sphere.cost for sphere in sheet.spheres) - has_a_language(sheet),
        ),
    }
