"""Hits, shock and recovery."""

from typing import Literal

from stakes.games.personae.house_rules import Rules
from stakes.games.personae.read_dice import Pool
from stakes.games.personae.sheets.sheet import Sheet
from stakes.rules import Data, count

Status = Literal["active", "inoperative", "negated"]
MOST_SHOCK = 4


class Harm(Data):
    hits: int = 0
    shock: int = 0
    status: Status = "active"

    def __str__(self) -> str:
        parts = [count(self.hits, "hit") if self.hits else "no hits"]
        parts += [f"shock {self.shock}"] if self.shock else []
        return ", ".join(parts + ([self.status] if self.status != "active" else []))


def harm_of(hits: int, shock: int, sheet: Sheet, rules: Rules) -> Harm:
    inoperative_at, negated_at = {
        "minor": (1, 1),
        "medium": (2, 3),
        "major": (rules.inoperative_at, MOST_SHOCK + 1),
    }[sheet.toughness]
    if shock >= (inoperative_at if sheet.obstacle else negated_at):
        return Harm(hits, shock, "negated")
    return Harm(hits, shock, "inoperative" if shock >= inoperative_at else "active")


def struck(harm: Harm, hits: int, sheet: Sheet, rules: Rules) -> Harm:
    """After a successful attack of so many hits."""
    if harm.shock:
        worse = int(harm.shock < MOST_SHOCK)
        return harm_of(harm.hits + worse, harm.shock + worse, sheet, rules)
    vitality = sheet.vitality(rules)
    total = min(harm.hits + hits, vitality)
    return harm_of(total, int(total == vitality), sheet, rules)


def recovered(harm: Harm, sheet: Sheet, rules: Rules) -> Harm:
    healed = 1 if harm.shock > 1 else max(1, harm.hits // 2)
    return harm_of(max(0, harm.hits - healed), harm.shock - 1, sheet, rules)


def healed(harm: Harm, hits: int, sheet: Sheet, rules: Rules) -> Harm:
    """By a trait that takes so many hits. In shock it takes one level and one hit."""
    hits = 1 if harm.shock else hits
    return harm_of(max(0, harm.hits - hits), max(0, harm.shock - 1), sheet, rules)


def recovery_pools(harm: Harm, sheet: Sheet) -> tuple[Pool, Pool]:
    """The identity's, and the chorus's."""
    return Pool(1).adding("Stature", sheet.attributes.stature), Pool(harm.shock).adding(
        "hits", harm.hits
    )
