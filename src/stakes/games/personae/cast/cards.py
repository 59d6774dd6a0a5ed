"""An identity's card beside the story, and its harm at a glance."""

from collections.abc import Iterable, Iterator

from stakes.games.personae.growth.buying import to_spare
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.sheets.attributes import ATTRIBUTES
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache, with_own_words
from stakes.games.personae.sheets.shock import MOST_SHOCK
from stakes.games.personae.sheets.traits import Preternae, Sphere, Usable
from stakes.games.personae.state import Identity, State, trait_key
from stakes.rules import Card, Gauge, Section, Shortcut, count, replace, signed

_SPARE = {
    "skills": ("skill",),
    "dice": ("die for skills", "dice for skills"),
    "enhancements": ("enhancement",),
    "preternae": ("preternae", "preternae"),
    "spheres": ("sphere",),
}


def card(state: State, identity: Identity, usual: Card) -> Card:
    if identity.hidden:
        return usual
    player = "Chorus" if state.is_chorus(identity) else state.seats[identity.seat].name
    tallies = {
        "identity": identity.name,
        "hits": identity.harm.hits,
        "shock": identity.harm.shock,
        "negated": identity.negated,
        "criticals": identity.criticals,
        "development": identity.development,
    }
    stars = (
        [Gauge("stars", identity.criticals, count(identity.criticals, "critical"))]
        if identity.criticals
        else []
    )
    return replace(
        usual,
        subtitle=" · ".join(filter(None, (player, status_in_words(identity)))),
        gauges=(*gauges(state, identity), *stars, *conditions(identity)),
        shortcuts=(
            *usual.shortcuts,
            Shortcut("Correct", "correct", tallies),
            Shortcut("Condition", "condition", {"identity": identity.name}),
            *(
                Shortcut(f"Lift {name}", "lift", {"identity": identity.name, "name": name})
                for name in identity.conditions
            ),
        ),
    )


def status_in_words(identity: Identity) -> str:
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
    for name, condition in identity.conditions.items():
        yield Gauge(
            "badge", 1, f"{name} {signed(condition.modifier)}" if condition.modifier else name
        )


def sections(state: State, identity: Identity) -> Iterator[Section]:
    sheet, rules = identity.sheet, state.rules

    def rows(traits: Iterable[Usable | Sphere]) -> tuple[tuple[str, str], ...]:
        return tuple(
            (trait.name, with_own_words(trait, f"{trait}{_remark(identity, trait)}"))
            for trait in traits
        )

    ranked = sheet.priorities or not state.is_chorus(identity)
    all_sections = (
        *_fixed_sections(sheet, rules, bool(ranked)),
        Section("Enhancements", rows(sheet.enhancements)),
        Section("Preternae", rows(sheet.preternae)),
        Section("Spheres", rows(sheet.spheres)),
        Section("Gear", (("", ", ".join(sheet.gear)),) if sheet.gear else ()),
        Section("Standing", tuple(_standing_rows(state, identity))),
    )
    return (section for section in all_sections if section.rows)


def _remark(identity: Identity, trait: Usable | Sphere) -> str:
    if isinstance(trait, Sphere):
        return " (used this session)" if trait.name in identity.expertise_used else ""
    if isinstance(trait, Preternae) and trait.name in identity.in_effect:
        return " (in effect)"
    return " (used)" if identity.spent and trait_key(trait) in identity.spent else ""


def _standing_rows(state: State, identity: Identity) -> Iterator[tuple[str, str]]:
    sheet = identity.sheet
    yield "Vitality", f"{sheet.vitality(state.rules)}, {sheet.toughness}"
    yield ("An obstacle", "") if sheet.obstacle else ("Threshold", str(sheet.threshold))
    if sheet.companion_of:
        yield "Companion of", sheet.companion_of
    if state.is_chorus(identity):
        return
    yield "Resource cap", f"{sheet.resource_cap}, for {sheet.within_means} things"
    if state.owner_of(identity) is identity:
        left = max(1, sheet.threshold - identity.issued)
        yield (
            "Development",
            f"{count(identity.development, 'point')}, next in {count(left, 'challenge')}",
        )
    if spare := [
        count(number, *_SPARE[part]) for part, number in to_spare(state, identity).items() if number
    ]:
        yield "To spare", ", ".join(spare)


@sheet_cache
def _fixed_sections(sheet: Sheet, rules: Rules, ranked: bool) -> tuple[Section, ...]:
    """Return the sections of a card that play leaves as they are."""
    scores = tuple((name.title(), str(sheet.attributes[name])) for name in ATTRIBUTES)
    listed = {skill.name for skill in sheet.skills}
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
        Section("", tuple((skill.name, f"“{skill.text}”") for skill in sheet.skills if skill.text)),
    )
