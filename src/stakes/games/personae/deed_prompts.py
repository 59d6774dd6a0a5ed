"""The prompts for preternae, care, help and development."""

from collections.abc import Iterator
from typing import Any

from stakes.core import prompts
from stakes.core.data import replace
from stakes.core.prompts import Field, Option, Prompt
from stakes.core.seats import Seat
from stakes.games.personae import advancement, challenges, creation, deeds, describe, turns
from stakes.games.personae.challenge_prompts import played, which
from stakes.games.personae.harm import MOST_SHOCK
from stakes.games.personae.sheet import ATTRIBUTES
from stakes.games.personae.sheet_prompts import ENHANCEMENT, PRETERNAE, SKILL, SPHERE
from stakes.games.personae.state import Identity, State

_ABOUT = "Other deeds"


def doing(state: State, seat: Seat) -> Iterator[Prompt]:
    mine, everyone = played(state, seat), list(state.identities.values())
    able = [each for each in mine if each.active]
    yield from _preternae(state, seat, able)
    for each in mine:
        if each.harm.shock and not each.negated:
            blocked = deeds.cannot_recover(state, each)
            place: prompts.Place = "menu" if blocked or seat.is_gm else "play"
            label = "Recover" if len(mine) == 1 else f"Recover: {each.name}"
            about = _ABOUT if place == "menu" else ""
            yield Prompt(
                "recover", label, place, (), {"identity": each.name}, about, blocked=blocked
            )
    if able and (patients := [each for each in everyone if deeds.dying(each)]):
        fields = (which("helper", "Who helps?", able), which("identity", "Whom?", patients))
        yield Prompt("stabilise", "Stabilise", "play", fields)
    if able and (
        helped := [e for e in everyone if any(challenges.can_offer_help(state, h, e) for h in able)]
    ):
        fields = (
            which("helper", "Who helps?", able),
            which("identity", "Whose next challenge?", helped, preset=False),
        )
        yield Prompt("assist", "Offer help", "menu", fields, about=_ABOUT)
    givers = [each for each in mine if state.free_criticals(each) and not each.negated]
    takers = [each for each in everyone if deeds.has_room(each) and [each] != givers]
    if givers and takers:
        fields = (
            which("identity", "Who gives?", givers),
            which("to", "To whom?", takers, preset=False),
        )
        yield Prompt("give_critical", "Give a critical", "menu", fields, about=_ABOUT)
    for each in mine:
        if not advancement.cannot_advance(state, each) and not state.involving(each.name):
            yield from _advancing(state, each)
    if seat.is_gm and everyone:
        yield from _correcting(state, everyone)


def _preternae(state: State, seat: Seat, able: list[Identity]) -> Iterator[Prompt]:
    def prompt(move: str, label: str, powers: list[tuple[Identity, str, str]]) -> Iterator[Prompt]:
        if users := list({each.name: each for each, _, _ in powers}.values()):
            among = (Option(n, n, note, {"identity": (each.name,)}) for each, n, note in powers)
            fields = (
                which("identity", "Whose?", users),
                prompts.choice("preternae", "Which?", among),
            )
            yield Prompt(move, label, "menu", fields, about=_ABOUT)

    free = [each for each in able if not turns.out_of_turn(state, each.name)]
    calm = [
        (e, p.name, describe.preternae(p)) for e in free for p in e.sheet.preternae if not p.hits
    ]
    yield from prompt("invoke", "Invoke preternae", calm)
    kept = [each for each in state.identities.values() if seat.is_gm or each.seat == seat.id]
    lasting = [(e, name, str(lasts)) for e in kept for name, lasts in e.in_effect.items()]
    yield from prompt("release", "End preternae", lasting)


def _advancing(state: State, identity: Identity) -> Iterator[Prompt]:
    sheet, rules = identity.sheet, state.rules
    about = f"Develop {identity.name}"
    spend = Prompt("advance", "", "play", given={"identity": identity.name}, about=about)

    def buy(label: str, field: Field, **given: str) -> Iterator[Prompt]:
        if field.options or field.fields:
            yield replace(spend, label=label, fields=(field,), given=spend.given | given)

    def step(name: str, now: int) -> Option:
        return Option(name, name.title() if name in ATTRIBUTES else name, f"{now} → {now + 1}")

    raisable = (a for a in ATTRIBUTES if not advancement.cannot_raise(sheet, a))
    hint = "An attribute cannot pass one of a higher priority."
    scores = (step(name, sheet.attributes[name]) for name in raisable)
    yield from buy("Raise an attribute", prompts.choice("attribute", "Which?", scores, hint=hint))
    most = creation.highest_rating(sheet, rules)
    upgrades = {
        ("rating", "Raise a skill"): [
            step(n, r) for n, (r, _) in sheet.ratings(rules).items() if r < most
        ],
        ("amount", "Strengthen an enhancement"): [
            step(e.name, e.amount) for e in sheet.enhancements if not creation.idle_hits(e)
        ],
        ("superior", "Make an enhancement superior"): [
            Option(e.name, e.name) for e in sheet.enhancements if not e.superior
        ],
        ("exceptional", "Make an enhancement exceptional"): [
            Option(e.name, e.name) for e in sheet.enhancements if e.superior and not e.exceptional
        ],
        ("hits", "Add a hit to preternae"): [
            step(p.name, p.hits)
            for p in sheet.preternae
            if not creation.idle_hits(replace(p, hits=p.hits + 1))
        ],
    }
    for (upgrade, label), among in upgrades.items():
        yield from buy(label, prompts.choice("trait", "Which?", among), upgrade=upgrade)
    later = ("rating", "amount", "superior", "exceptional", "background")
    narrower: dict[str, dict[str, Any]] = {
        "hits": {"most": 1},
        "attribute": {"required": True},
        "skill": {"options": prompts.options(sheet.ratings(rules))},
    }
    for name, label, parts in (
        ("skill", "Unlock a skill", SKILL),
        ("enhancement", "Gain an enhancement", ENHANCEMENT),
        ("preternae", "Gain preternae", PRETERNAE),
        ("sphere", "Gain a sphere", SPHERE),
    ):
        plain = [replace(p, **narrower.get(p.name, {})) for p in parts if p.name not in later]
        yield from buy(label, prompts.group(name, "", *plain))
    caution = (
        f"This spends a development point, of which {identity.name} has {identity.development}."
    )
    given = spend.given | {"vitality": True}
    yield replace(spend, label="Gain 1 vitality", given=given, caution=caution)


def _correcting(state: State, everyone: list[Identity]) -> Iterator[Prompt]:
    fields = (
        which("identity", "Who?", everyone),
        prompts.number("hits", "Hits", 0, deeds.MOST_TALLY),
        prompts.number("shock", "Shock", 0, MOST_SHOCK),
        prompts.number("criticals", "Criticals", 0, deeds.MOST_TALLY),
        prompts.number("development", "Development points", 0, deeds.MOST_TALLY),
        prompts.flag("negated", "Negated"),
    )
    yield Prompt("correct", "Correct", "card", fields, note="Everyone sees it in the log.")
    if players := [each for each in everyone if not state.is_chorus(each)]:
        award = (
            which("identity", "To whom?", players),
            prompts.number("points", "Points", 1, 100, value=1),
        )
        yield Prompt("award", "Award development points", "menu", award, about="Run the game")
