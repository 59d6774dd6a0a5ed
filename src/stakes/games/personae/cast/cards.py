"""An identity's card beside the story, and its harm at a glance."""

from collections.abc import Iterator

from stakes.games.personae.cast.sheet import ATTRIBUTES, Sheet, by_sheet
from stakes.games.personae.harm.shock import MOST_SHOCK
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.state import Identity, State
from stakes.rules import Card, Gauge, Section, Shortcut, count, replace, signed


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
        gauges=(*gauges(state, it), *stars),
        shortcuts=(*usual.shortcuts, Shortcut("Correct", "correct", tallies)),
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


def _in_play(state: State, identity: Identity) -> dict[str, str]:
    """Remarks on its traits, by name, and under "" on its development."""
    remarks = dict.fromkeys(identity.expertise_used, "used this session")
    remarks |= dict.fromkeys(identity.in_effect, "in effect")
    if not state.is_chorus(identity):
        left = max(1, identity.sheet.threshold - identity.issued)
        remarks[""] = f"{count(identity.development, 'point')}, next in {count(left, 'challenge')}"
    return remarks


def sections(state: State, identity: Identity) -> Iterator[Section]:
    sheet, rules, remarks = identity.sheet, state.rules, _in_play(state, identity)

    def remarked(name: str, words: str) -> tuple[str, str]:
        return name, f"{words} ({remarks[name]})" if name in remarks else words

    standing = (
        ("Vitality", f"{sheet.vitality(rules)}, {sheet.toughness}"),
        ("Threshold", str(sheet.threshold)),
        *((("Development", remarks[""]),) if "" in remarks else ()),
    )
    ranked = sheet.priorities or not state.is_chorus(identity)
    each_one = (
        *_written(sheet, rules, bool(ranked)),
        Section("Preternae", tuple(remarked(p.name, str(p)) for p in sheet.preternae)),
        Section("Spheres", tuple(remarked(each.name, each.kind) for each in sheet.spheres)),
        Section("Standing", standing),
    )
    return (section for section in each_one if section.rows)


@by_sheet
def _written(sheet: Sheet, rules: Rules, ranked: bool) -> tuple[Section, ...]:
    """The sections that play leaves as they are."""
    scores = tuple((name.title(), str(sheet.attributes[name])) for name in ATTRIBUTES)
    skills = tuple(
        (name, f"{rating}d{signed(sheet.attributes[attribute])}")
        for name, (rating, attribute) in sheet.ratings(rules).items()
    )
    return (
        Section("", ((("", sheet.notes),) if sheet.notes else ()), "prose"),
        Section("", scores, "scores"),
        Section("Priorities", sheet.priorities_in_words() if ranked else ()),
        Section("Skills", skills, "columns"),
        Section("Enhancements", tuple((e.name, str(e)) for e in sheet.enhancements)),
    )
