"""An identity's card beside the story, and its harm at a glance."""

from collections.abc import Iterable, Iterator

from stakes.games.personae.growth.buying import to_spare
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets.attributes import ATTRIBUTES
from stakes.games.personae.sheets.sheet import Sheet, by_sheet, described
from stakes.games.personae.sheets.shock import MOST_SHOCK
from stakes.games.personae.sheets.traits import Preternae, Sphere, Usable
from stakes.games.personae.state import Identity, State, key_of
from stakes.rules import Card, Gauge, Section, Shortcut, count, replace, signed

_SPARE = {
    "skills": ("skill",),
    "dice": ("die for skills", "dice for skills"),
    "enhancements": ("enhancement",),
    "preternae": ("preternae", "preternae"),
    "spheres": ("sphere",),
}


def card(state: State, it: Identity, usual: Card) -> Card:
    if it.hidden:
        return usual
    player = "Chorus" if state.is_chorus(it) else state.seats[it.seat].name
    tallies = {
        "identity": it.name,
        "hits": it.harm.hits,
        "shock": it.harm.shock,
        "negated": it.negated,
        "criticals": it.criticals,
        "development": it.development,
    }
    stars = [Gauge("stars", it.criticals, count(it.criticals, "critical"))] if it.criticals else []
    return replace(
        usual,
        subtitle=" · ".join(filter(None, (player, condition(it)))),
        gauges=(*gauges(state, it), *stars, *conditions(it)),
        shortcuts=(
            *usual.shortcuts,
            Shortcut("Correct", "correct", tallies),
            Shortcut("Condition", "condition", {"identity": it.name}),
            *(
                Shortcut(f"Lift {name}", "lift", {"identity": it.name, "name": name})
                for name in it.conditions
            ),
        ),
    )


def condition(identity: Identity) -> str:
    if identity.negated:
        return "negated"
    if identity.harm.shock == MOST_SHOCK:
        return "stabilised" if identity.stabilised else "dying"
    return "" if identity.active else "inoperative"


def gauges(state: State, identity: Identity) -> Iterator[Gauge]:
    hits, shock = identity.harm.hits, identity.harm.shock
    if identity.known:
        vitality = identity.known.vitality(state.rules)
        label = f"{count(hits, 'hit')}, vitality {vitality}"
        yield Gauge("boxes", hits, label, max(0, vitality - hits))
    elif hits:
        yield Gauge("boxes", hits, count(hits, "hit"))
    if shock:
        yield Gauge("badge", shock, f"shock {shock}")


def conditions(identity: Identity) -> Iterator[Gauge]:
    for name, it in identity.conditions.items():
        yield Gauge("badge", 1, f"{name} {signed(it.modifier)}" if it.modifier else name)


def sections(state: State, identity: Identity) -> Iterator[Section]:
    sheet, rules = identity.sheet, state.rules

    def rows(traits: Iterable[Usable | Sphere]) -> tuple[tuple[str, str], ...]:
        return tuple((it.name, described(it, f"{it}{_remark(identity, it)}")) for it in traits)

    ranked = sheet.priorities or not state.is_chorus(identity)
    each_one = (
        *_written(sheet, rules, bool(ranked)),
        Section("Enhancements", rows(sheet.enhancements)),
        Section("Preternae", rows(sheet.preternae)),
        Section("Spheres", rows(sheet.spheres)),
        Section("Gear", (("", ", ".join(sheet.gear)),) if sheet.gear else ()),
        Section("Standing", tuple(_standing(state, identity))),
    )
    return (section for section in each_one if section.rows)


def _remark(identity: Identity, it: Usable | Sphere) -> str:
    if isinstance(it, Sphere):
        return " (used this session)" if it.name in identity.expertise_used else ""
    if isinstance(it, Preternae) and it.name in identity.in_effect:
        return " (in effect)"
    return " (used)" if identity.spent and key_of(it) in identity.spent else ""


def _standing(state: State, it: Identity) -> Iterator[tuple[str, str]]:
    sheet = it.sheet
    yield "Vitality", f"{sheet.vitality(state.rules)}, {sheet.toughness}"
    yield ("An obstacle", "") if sheet.obstacle else ("Threshold", str(sheet.threshold))
    if sheet.companion_of:
        yield "Companion of", sheet.companion_of
    if state.is_chorus(it):
        return
    yield "Resource cap", f"{sheet.resource_cap}, for {sheet.within_means} things"
    if state.owner_of(it) is it:
        left = max(1, sheet.threshold - it.issued)
        yield "Development", f"{count(it.development, 'point')}, next in {count(left, 'challenge')}"
    if spare := [count(n, *_SPARE[part]) for part, n in to_spare(state, it).items() if n]:
        yield "To spare", ", ".join(spare)


@by_sheet
def _written(sheet: Sheet, rules: Rules, ranked: bool) -> tuple[Section, ...]:
    """The sections that play leaves as they are."""
    scores = tuple((name.title(), str(sheet.attributes[name])) for name in ATTRIBUTES)
    listed = {each.name for each in sheet.skills}
    skills = tuple(
        (name, f"{rating}d{signed(sheet.attributes[attribute])}")
        for name, (rating, attribute) in sheet.ratings(rules).items()
        if name in listed or not sheet.obstacle
    )
    return (
        Section("", ((("", sheet.notes),) if sheet.notes else ()), "prose"),
        Section("", scores, "scores"),
        Section("Priorities", sheet.priorities_in_words() if ranked else ()),
        Section("Skills", skills, "columns"),
        Section("", tuple((each.name, f"“{each.text}”") for each in sheet.skills if each.text)),
    )
