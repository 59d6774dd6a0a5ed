"""The limits on a new character."""

from collections.abc import Iterator
from itertools import pairwise

from stakes.games.personae.cast.sheet import AUTOMATIC, Enhancement, Preternae, Sheet
from stakes.games.personae.house_rules import Rules
from stakes.rules import Data, count, listed, match

PRIORITIES = ("first priority", "second priority", "third priority", "the hindrance")


class Budget(Data):
    """How one part of a sheet stands against its limits."""

    part: str
    summary: str
    problems: tuple[str, ...]


def review(sheet: Sheet, rules: Rules) -> list[Budget]:
    scores = sheet.attributes
    points = _left(rules.creation_points, scores.total, "point")
    skills = _left(scores.competence, len(sheet.unlocked), "skill")
    dice = _left(3 * scores.prowess, _dice_spent(sheet, rules), "extra die", "extra dice")
    enhancements = _left(scores.cunning, _cunning_spent(sheet), "point")
    preternae = _left(scores.resolve, _preternae_cost(sheet) + _resolve_lent(sheet), "point")
    spheres = _left(scores.knowledge, len(sheet.spheres), "sphere")
    derived = f"Vitality {sheet.vitality(rules)}, threshold {sheet.threshold}."
    return [
        Budget("attributes", f"{points}. {derived}", tuple(_attributes(sheet, rules))),
        Budget("priorities", _priorities(sheet), ()),
        Budget(
            "skills",
            f"{skills}, from Competence. {dice}, from Prowess.",
            tuple(_skills(sheet, rules)),
        ),
        Budget("enhancements", f"{enhancements}, from Cunning.", tuple(_enhancements(sheet))),
        Budget("preternae", f"{preternae}, from Resolve.", tuple(_preternae(sheet))),
        Budget("spheres", f"{spheres}, from Knowledge.", tuple(_spheres(sheet))),
    ]


def problems(sheet: Sheet, rules: Rules) -> list[str]:
    """Every way in which a player's new sheet breaks the creation rules."""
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


def idle_hits(trait: Enhancement | Preternae) -> list[str]:
    """Why this trait's hits could never be inflicted, if that is so."""
    harms = trait.hits if isinstance(trait, Preternae) else trait.effect == "hits"
    skill = match(trait.skill or "", AUTOMATIC)
    cause = f"{trait.name} cannot have hits: it goes with {skill}, which cannot attack."
    return [f"{cause} Pair it with an unlocked skill, or with none."] if harms and skill else []


def highest_rating(sheet: Sheet, rules: Rules) -> int:
    return max(sheet.threshold, rules.base_rating)


def _priorities(sheet: Sheet) -> str:
    """What they come to, and whether equal scores have left a choice that is not yet made."""
    score = sheet.attributes.__getitem__
    tied = any(score(upper[-1]) == score(lower[0]) for upper, lower in pairwise(sheet.tiers))
    tiers = " ".join(f"{tier}: {names}." for tier, names in sheet.priorities_in_words())
    unmade = tied and sheet.priorities != sheet.ranking
    return f"Equal scores leave you a choice. Until you make it: {tiers}" if unmade else tiers


def _attributes(sheet: Sheet, rules: Rules) -> Iterator[str]:
    score, total = sheet.attributes.__getitem__, sheet.attributes.total
    if total != rules.creation_points:
        yield f"The attributes must total exactly {rules.creation_points}, and these total {total}."
    if empty := [each.title() for each in sheet.ranking[:-1] if score(each) == 0]:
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


def _skills(sheet: Sheet, rules: Rules) -> Iterator[str]:
    competence, prowess = sheet.attributes.competence, sheet.attributes.prowess
    if len(sheet.unlocked) > competence:
        yield (
            f"Competence {competence} unlocks {count(competence, 'skill')}, "
            f"and this has {len(sheet.unlocked)}."
        )
    if (spent := _dice_spent(sheet, rules)) > 3 * prowess:
        yield f"Prowess {prowess} gives {3 * prowess} dice to raise skills, and this uses {spent}."
    most = highest_rating(sheet, rules)
    for skill in sheet.skills:
        if (skill.rating or 0) > most:
            yield f"{skill.name} is rated {skill.rating}, above your threshold of {most}."


def _enhancements(sheet: Sheet) -> Iterator[str]:
    yield from (problem for each in sheet.enhancements for problem in idle_hits(each))
    if (spent := _cunning_spent(sheet)) > (cunning := sheet.attributes.cunning):
        yield (
            f"Cunning {cunning} pays for {count(cunning, 'enhancement')}, and these count as "
            f"{spent}. A superior one counts twice, an exceptional one three times, and each "
            "point of amount above 1 once more. Spare Resolve can pay for the first two."
        )


def _preternae(sheet: Sheet) -> Iterator[str]:
    yield from (problem for each in sheet.preternae for problem in idle_hits(each))
    if (spent := _preternae_cost(sheet)) > (resolve := sheet.attributes.resolve):
        yield (
            f"Resolve {resolve} pays for {resolve} preternae, and these count as {spent}. "
            "Each hit above 1 counts as one more."
        )


def _spheres(sheet: Sheet) -> Iterator[str]:
    if len(sheet.spheres) > (knowledge := sheet.attributes.knowledge):
        yield (
            f"Knowledge {knowledge} pays for {count(knowledge, 'sphere')}, "
            f"and this has {len(sheet.spheres)}."
        )


def _left(has: int, spent: int, one: str, many: str = "") -> str:
    if spent > has:
        return f"{count(spent - has, one, many)} too many"
    return f"{has - spent} of {count(has, one, many)} left"


def _dice_spent(sheet: Sheet, rules: Rules) -> int:
    return sum(max(0, (skill.rating or 0) - rules.base_rating) for skill in sheet.skills)


def _preternae_cost(sheet: Sheet) -> int:
    return sum(max(1, each.hits) for each in sheet.preternae)


def _upgrades(enhancement: Enhancement) -> int:
    return 2 if enhancement.exceptional else int(enhancement.superior)


def _enhancement_cost(sheet: Sheet) -> int:
    free = any(each.background for each in sheet.enhancements)
    return sum(each.amount + _upgrades(each) for each in sheet.enhancements) - free


def _resolve_lent(sheet: Sheet) -> int:
    """Spare Resolve pays for those upgrades that Cunning cannot."""
    spare = sheet.attributes.resolve - _preternae_cost(sheet)
    short = _enhancement_cost(sheet) - sheet.attributes.cunning
    return max(0, min(spare, short, sum(map(_upgrades, sheet.enhancements))))


def _cunning_spent(sheet: Sheet) -> int:
    return _enhancement_cost(sheet) - _resolve_lent(sheet)
