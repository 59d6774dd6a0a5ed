"""A move's asks as the fields of a form, with what each would cost."""

from collections.abc import Iterator, Sequence

from stakes.rulebook.playing import changes
from stakes.rulebook.playing.story import spelt
from stakes.rulebook.running.book import Step, hindrance
from stakes.rulebook.running.machine import pay
from stakes.rulebook.running.offers import Offer
from stakes.rulebook.running.parts import Things
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.world import Frame, Holder
from stakes.rules import Field, Option, choice, choices, replace

_LONGEST_SLIDER, _MOST_REASONS, _MOST_UNFOLDED = 12, 4, 12


def group_of(asks: Sequence[Ask], frame: Frame, about: str = "") -> Field:
    """Return the form for `frame.own`. What cannot be chosen now is left out, with its reason."""
    applying = [ask for ask in asks if ask.applies(frame)]
    fields = tuple(field_of(ask, frame) for ask in applying if ask.is_open(frame))
    reasons = [reason for ask in applying for reason in _closed(ask, frame)]
    return Field(
        "choices",
        "",
        "group",
        hint=" ".join([about, *reasons[:_MOST_REASONS]]).strip(),
        fields=fields,
    )


def field_of(ask: Ask, frame: Frame) -> Field:
    field = _choice_of(ask, frame) if ask.kind == "choice" else _plain_field(ask, frame)
    return replace(field, label=ask.question) if ask.question else field


def _plain_field(ask: Ask, frame: Frame) -> Field:
    price = price_of(ask.cost, frame)
    price = f"{price[:-1]} for the first)" if price and ask.kind == "number" else price
    hint = " ".join(filter(None, (ask.about, price)))
    if ask.kind == "words":
        otherwise = (ask.usual_label.replace("{", "("),) if ask.usual_label else ()
        is_required = not (ask.is_optional or otherwise)
        return Field(
            ask.key, ask.label, "line", is_required, None, hint, most=200, otherwise=otherwise
        )
    if ask.kind == "flag":
        return Field(ask.key, ask.label, "flag", value=bool(ask.usual(frame)), hint=hint)
    least, most = ask.limits(frame)
    most = max(least, ask.affordable(frame, most))
    if ask.is_optional:
        return Field(
            ask.key,
            ask.label,
            "number",
            False,
            None,
            f"{hint} Leave it empty to pass.".strip(),
            least,
            most,
        )
    usual = min(ask.usual(frame), most)
    return Field(
        ask.key,
        ask.label,
        "slider" if most - least <= _LONGEST_SLIDER else "number",
        True,
        usual,
        hint,
        least,
        most,
    )


def same_price(ask: Ask, frame: Frame) -> str:
    """Return what a choice costs, if that does not turn on what is chosen."""
    return "" if ask.cost_turns_on_the_choice else price_of(ask.cost, frame)


def note_on(ask: Ask, frame: Frame, label: str, offer: Offer) -> str:
    """Return what an offer is worth and what it costs, in a few words."""
    number, place, option = offer
    frame.pick = number, label, place
    own_cost = ask.cost if ask.cost_turns_on_the_choice else []
    price = price_of(own_cost + option.cost if option else own_cost, frame)
    words = _worth(frame, number, place)
    if option and ask.gained_by:
        words = ". ".join(filter(None, (words, option.about)))
    elif option and (option.about or option.cost):
        words = option.about
    elif option:
        tried = option.routine.steps if option.routine and option.routine.only_changes else []
        words = price_of(tried, frame).removeprefix("(").removesuffix(")") or option.in_brief
    return " ".join(filter(None, (words[:200], price)))


def _worth(frame: Frame, number: int, place: str) -> str:
    """Return the rating or the values of what is on offer, and whose it is if another's."""
    holder, slot = (frame.world.place_of(place) if place else None) or (frame.own, "")
    things = holder.kind.part_at(slot) if "/" in slot else None
    if not isinstance(things, Things):
        return spelt(frame.world, number, place)
    whose = holder.name if holder.id > 0 and holder is not frame.own else ""
    return ", ".join(filter(None, (whose, changes.thing_in_words(things, holder, slot))))


def price_of(cost: list[Step], frame: Frame) -> str:
    """Return what paying a cost once would change, in brackets."""
    if not cost:
        return ""
    world = frame.world
    mark = world.mark()
    try:
        pay(cost, frame)
        by_holder: dict[Holder, list[changes.Difference]] = {}
        for change in changes.differences(world, mark[0]):
            by_holder.setdefault(change[0], []).append(change)
        told = (
            ("" if holder is frame.own or holder.id <= 0 else f"{holder.name}: ") + words
            for holder, own in by_holder.items()
            if (words := changes.in_words(own))
        )
        return " ".join(f"({words})" for words in told)
    finally:
        world.roll_back(mark)


def _choice_of(ask: Ask, frame: Frame) -> Field:
    offers = ask.offers(frame)
    is_crowded = len(offers) > _MOST_UNFOLDED and any(number for number, _, _ in offers.values())
    options = [
        Option(label, label, note_on(ask, frame, label, offer), extra=is_crowded and not offer[0])
        for label, offer in offers.items()
        if not ask.why_not(frame, label, offer)
    ]
    usual = ask.usual_offer(frame, offers)
    hint = f"{ask.about} {same_price(ask, frame)}".strip()
    if ask.several > 1:
        return choices(
            ask.key,
            ask.label,
            options,
            value=[usual] if usual and not ask.least else [],
            hint=hint,
            most=ask.several,
        )
    if ask.is_optional and usual:
        options.insert(0, Option("", "None"))
    elif len(options) == 1 and (ask.has_a_price or "/" in offers[options[0].label][1]):
        usual = None  # a form hides a choice that is made already, and nobody should pay blind
    return replace(
        choice(ask.key, ask.label, options, value=usual, hint=hint),
        required=not ask.is_optional,
    )


def _closed(ask: Ask, frame: Frame) -> Iterator[str]:
    if not ask.reads_own_form and (reason := hindrance(ask.when, frame)):
        yield f"{ask.label}: {reason}"
    elif ask.options:
        for label, offer in ask.offers(frame).items():
            if offer[2] and (reason := hindrance(offer[2].when, frame)):
                yield f"{label}: {reason}"
