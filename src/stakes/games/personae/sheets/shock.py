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


def after_hits(harm: Harm, hits: int, sheet: Sheet, rules: Rules) -> Harm:
    """Return the harm after a successful attack of so many hits."""
    if harm.shock:
        worse = int(harm.shock < MOST_SHOCK)
        return harm_of(harm.hits + worse, harm.shock + worse, sheet, rules)
    vitality = sheet.vitality(rules)
    total = min(harm.hits + hits, vitality)
    return harm_of(total, int(total == vitality), sheet, rules)


def after_recovery(harm: Harm, sheet: Sheet, rules: Rules) -> Harm:
    healed = 1 if harm.shock > 1 else max(1, harm.hits // 2)
    return harm_of(max(0, harm.hits - healed), harm.shock - 1, sheet, rules)


def after_healing(harm: Harm, hits: int, sheet: Sheet, rules: Rules) -> Harm:
    """Return the harm after healing so many hits. In shock, healing takes one level and one hit."""
    hits = 1 if harm.shock else hits
    return harm_of(max(0, harm.hits - hits), max(0, harm.shock - 1), sheet, rules)


def recovery_pools(harm: Harm, sheet: Sheet) -> tuple[Pool, Pool]:
    """Return the identity's pool for a recovery, and the chorus's."""
    own = Pool(1).adding("Stature", sheet.attributes.stature)
    return own, Pool(harm.shock).adding("hits", harm.hits)
