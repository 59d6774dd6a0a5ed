"""What a move asks: what is on offer, reading an answer, and paying for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from stakes.rulebook.running import secrecy
from stakes.rulebook.running.book import Condition, Routine, Step, hindrance
from stakes.rulebook.running.machine import Machine, can_pay, pay
from stakes.rulebook.running.offers import NO_OFFERS, Offer, Offers, Option, Pick, Source
from stakes.rulebook.running.world import Frame, Getter, Holder, Place, ref_of
from stakes.rulebook.sheet import key_of
from stakes.rules import Malformed, Phrase, Refusal, distinct, find, match, quoted
from stakes.rules.cast import read

GIVEN = "!given"
"""Under this a frame names its asks that the move which made it has answered."""
NONE = "None"
OPPONENT = "opponent"
"""Whoever an ask of this name chooses is whom the move is against."""
AskKind = Literal["flag", "number", "choice", "words"]


def choice_key(outcome: str) -> str:
    return f"{key_of(outcome)}_choice"


@dataclass(eq=False)
class Ask:
    key: str
    label: str
    kind: AskKind
    who: str = "player"
    answerers: Callable[[Frame], Sequence[Holder]] = lambda frame: (frame.actor,)
    question: str = ""
    """What a form calls it, if not its label."""
    about: str = ""
    only_if: Getter | None = None
    when: list[Condition] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    options: dict[str, Option] = field(default_factory=dict)
    labels: tuple[str, ...] | None = None
    """All that it can offer, where the rulebook alone decides that."""
    where: Getter | None = None
    gained_by: Callable[[Frame], Place | None] | None = None
    """Finds the list whose options it offers, if its answer is a new thing."""
    beside: "dict[str, Ask]" = field(default_factory=dict)
    """Every ask of its move."""
    when_empty: int | None = None
    """What someone who has none of a list's traits rolls with."""
    least: Getter | None = None
    most: Getter | None = None
    usual_number: Getter | None = None
    usual_label: str = ""
    several: int = 1
    takers: int = 1
    """How many can volunteer."""
    cost: list[Step] = field(default_factory=list)
    routine: Routine | None = None
    bot: Getter | None = None
    in_words: str = ""
    is_given: bool = False
    """Whether nobody is asked, since the move that makes this one answers it."""
    is_for_many: bool = False
    is_optional: bool = False
    is_sealed: bool = False
    is_secret: bool = False
    offers_secrets: bool = False
    """Whether some of what it offers may be secret, and so the choice of that too."""
    is_after: bool = False
    rerolls: bool = False
    once_each: bool = False
    is_on_trust: bool = False
    shows_label: bool = False
    """Whether words that name it show what was chosen, rather than its number."""
    cost_turns_on_the_choice: bool = False
    reads_opponent: bool = False
    reads_own_form: bool = False
    """Whether its `when` turns on an earlier answer of the same form."""
    is_steady: bool = False
    """Whether what it offers follows from ratings alone, which seldom change."""
    is_an_outcomes: bool = False
    """Whether it is the choice that the outcome of this label forces."""

    def __post_init__(self) -> None:
        self.labels_key, self.places_key = f"{self.key}:", f"{self.key}@"

    def applies(self, frame: Frame) -> bool:
        """Return whether `frame.own` is asked this at all."""
        if self.key in frame.names.get(GIVEN, ()):
            return False
        return self.only_if is None or bool(self.only_if(frame))

    def is_open(self, frame: Frame) -> bool:
        """Return whether `frame.own` has anything to decide."""
        if not self.applies(frame) or (not self.reads_own_form and hindrance(self.when, frame)):
            return False
        if self.is_after and frame.names.get(self.key, 0) >= self.limits(frame)[1]:
            return False
        if self.is_steady and not self.cost:
            return bool(self.offers(frame))
        if self.kind == "choice":
            return any(not self.why_not(frame, *offer) for offer in self._offered(frame))
        return not self.cost or can_pay(self.cost, frame)

    @cached_property
    def has_a_price(self) -> bool:
        return bool(self.cost) or any(option.cost for option in self.options.values())

    @cached_property
    def fixed_offers(self) -> Offers | None:
        """What it offers, if nothing in play can change that, and taking any does nothing more."""
        options = self.options.values()
        varies = any(one.only_if or one.when or one.cost or one.routine for one in options)
        if (
            varies
            or self.sources
            or self.once_each
            or self.when
            or self.routine
            or self.is_for_many
        ):
            return None
        return {option.label: (option.value, "", option) for option in options}

    def offers(self, frame: Frame) -> Offers:
        if self.fixed_offers is not None:
            return self.fixed_offers
        if not self.is_steady:
            return dict(self._offered(frame))
        known, key = frame.world.from_ratings, (frame.actor.id, (frame.own.id, self))
        if (offers := known.get(key)) is None:
            offers = known[key] = dict(self._offered(frame))
        return offers

    def _offered(self, frame: Frame) -> Iterator[tuple[str, Offer]]:
        sharing = [ask for ask in self.beside.values() if ask.once_each] if self.once_each else ()
        taken = [label for ask in sharing for label in frame.names.get(ask.labels_key, ())]
        is_empty = True
        for source in self.sources:
            for offer in source(frame):
                if offer[0] not in taken:
                    is_empty = False
                    yield offer
        for label, option in self.options.items():
            if label not in taken and (option.only_if is None or option.only_if(frame)):
                place = self._place_to_come(frame, label)
                if not (place and self.where) or self.where(frame):
                    is_empty = False
                    yield label, (option.value, place, option)
        if is_empty and self.when_empty is not None:
            yield NONE, (self.when_empty, "", None)

    def _place_to_come(self, frame: Frame, label: str) -> str:
        """Return where an option would be once gained, and have a `where` look at it."""
        if not (things := self.gained_by and self.gained_by(frame)):
            return ""
        frame.item = things[0].owner_of(things[1]), f"{things[1]}/{label}"
        frame.pick = 1, label, ref_of(frame.item)
        return frame.pick[2]

    def why_not(self, frame: Frame, label: str, offer: Offer) -> str:
        """Return why an offer cannot be taken, or ""."""
        number, place, option = offer
        frame.pick = number, label, place
        if option and (reason := hindrance(option.when, frame)):
            return reason
        cost = self.cost + option.cost if option else self.cost
        return "" if not cost or can_pay(cost, frame) else f"{frame.own.name} cannot pay for it."

    def usual_offer(self, frame: Frame, offers: Offers) -> str | None:
        """Return what the rulebook names, or else the best rating or the first option."""
        if self.is_optional and not self.usual_label:
            return None
        ranked = sorted(offers, key=lambda label: -offers[label][0]) if self.sources else [*offers]
        if named := self.usual_label and match(self.usual_label, offers):
            ranked.insert(0, named)
        return next(
            (label for label in ranked if not self.why_not(frame, label, offers[label])), None
        )

    def limits(self, frame: Frame) -> tuple[int, int]:
        least = int(self.least(frame)) if self.least else 0
        return least, max(least, int(self.most(frame))) if self.most else 1

    def usual(self, frame: Frame) -> int:
        least, most = self.limits(frame)
        return max(least, min(int(self.usual_number(frame)), most)) if self.usual_number else least

    def affordable(self, frame: Frame, wanted: int) -> int:
        """Return how many times, up to `wanted`, its cost can be paid."""
        if not self.cost:
            return wanted
        mark = frame.world.mark()
        try:
            return next((paid for paid in range(wanted) if not pay(self.cost, frame)), wanted)
        finally:
            frame.world.roll_back(mark)

    def clear(self, frame: Frame) -> None:
        names = frame.names
        for ref in names.get(self.places_key, ()) if self.is_for_many else ():
            for ending in ("", ":", "@"):
                names.pop(f"{self.key} {ref}{ending}", None)
        for key in (self.key, self.labels_key, self.places_key):
            names.pop(key, None)

    def take(self, machine: Machine, frame: Frame, answer: Any, offers: Offers = NO_OFFERS) -> None:
        """Read `frame.own`'s answer, pay for it and give it its name, or raise a `Refusal`."""
        if self.is_secret:
            secrecy.mark(frame, [self.key], secrecy.keeper_for(frame.own, "owner"))
        if self.kind == "choice":
            offers = offers or self.offers(frame)
            if (offer := self._plain_offer(answer, offers)) is None:
                picks = self._chosen(frame, answer, offers)
            else:
                return self._take_plainly(machine, frame, *offer)
        elif self.kind == "words":
            words = read(Phrase, answer or "", loose=True) or self.usual_label
            picks = [(1, words, "", None)] if words else []
        elif answer is None and self.is_optional:
            picks = []
        else:
            number = self._counted(frame, answer)
            if self._does_nothing_more and not (number and self.cost):
                return self._take_plainly(machine, frame, number, "", "")
            picks = [(number, "", "", None)]
        if not picks:
            return None
        is_taken = self.when and any(number or label for number, label, _, _ in picks)
        if is_taken and (reason := hindrance(self.when, frame)):
            raise Refusal("not_now", f"{self.label}: {reason}")
        self._name(machine, frame, picks)
        for number, label, place, option in picks:
            frame.pick = number, label, place
            cost = self.cost + option.cost if option and option.cost else self.cost
            for _ in range(1 if label else number) if cost else ():
                if not pay(cost, frame):
                    raise Refusal(
                        "cannot_pay", f"{frame.own.name} cannot pay for {label or self.label}."
                    )
        return self._carry_out(machine, frame, picks)

    def carry_out_as_given(self, machine: Machine, frame: Frame) -> None:
        """Take the steps of the answer that another move has given."""
        names, number = frame.names, frame.names.get(self.key, 0)  # a seat may lack a secret one
        label, place = ((names.get(key) or ("",))[0] for key in (self.labels_key, self.places_key))
        self._carry_out(machine, frame, [(number, label, place, self.options.get(label))])

    def _carry_out(self, machine: Machine, frame: Frame, picks: Sequence[Pick]) -> None:
        for number, label, place, option in picks:
            for routine in (option and option.routine, (number or label) and self.routine):
                if routine:
                    carrying_out = machine.call(routine, frame.actor, frame.target)
                    carrying_out.names, carrying_out.own = frame.names, frame.own
                    carrying_out.pick = number, label, place

    @cached_property
    def _does_nothing_more(self) -> bool:
        """Whether an answer is simply given its name, unless there is a cost."""
        is_special = self.is_for_many or self.is_after or self.key == OPPONENT
        return not (is_special or self.when or self.routine)

    @cached_property
    def routine_answer(self) -> dict[str, Any]:
        """The names that its usual answer gives, if that is ever the same and takes no thought."""
        if self.bot or self.has_a_price or self.only_if or self.is_optional or self.least:
            return {}
        if self.kind in ("flag", "number") and self._does_nothing_more and not self.usual_number:
            return {self.key: 0}
        usual = self.fixed_offers and self._plain_offer(None, self.fixed_offers)
        return {self.key: usual[0], self.labels_key: (usual[1],)} if usual else {}

    def _plain_offer(self, answer: Any, offers: Offers) -> tuple[int, str, str] | None:
        """Return the number, label and place of an answer that needs no check and no payment."""
        if self.cost or self.least or not self._does_nothing_more:
            return None
        if answer is None and offers is self.fixed_offers:
            answer = self.usual_label
        if type(answer) is not str or (offer := offers.get(answer)) is None:
            return None
        return (
            None if offer[2] and offers is not self.fixed_offers else (offer[0], answer, offer[1])
        )

    def _take_plainly(
        self, machine: Machine, frame: Frame, number: int, label: str, place: str
    ) -> None:
        names, labels = frame.names, (label,) if label else ()
        machine.listener.chose(self, frame, number, labels)
        names[self.key] = number
        if label:
            names[self.labels_key] = labels
        if place:
            names[self.places_key] = (place,)

    def _chosen(self, frame: Frame, answer: Any, offers: Offers) -> list[Pick]:
        fewest = min(self.limits(frame)[0], len(offers)) if self.least else 1
        if answer is None:
            answer = [*offers][:fewest] if fewest > 1 else self.usual_offer(frame, offers)
        if type(answer) is str and answer in offers and fewest < 2:
            labels: Sequence[str] = (answer,)
        elif answer in (None, "") or (answer == [] and self.is_optional):
            labels = ()
        else:
            written = answer if isinstance(answer, list | tuple) else [answer]
            what = f"on offer for {quoted(self.label)}"
            labels = distinct(find(str(label), offers, what) for label in written[:200])
            if not max(1, fewest) <= len(labels) <= self.several:
                wanted = self.several if fewest == self.several else f"{fewest} to {self.several}"
                raise Malformed(f"Choose {wanted} for {quoted(self.label)}.")
        picks = []
        for label in labels:
            number, place, option = offers[label]
            if option and option.when and (reason := hindrance(option.when, frame)):
                raise Refusal("not_now", f"{label}: {reason}")
            picks.append((number, label, place, option))
        return picks

    def _counted(self, frame: Frame, answer: Any) -> int:
        if answer is None:
            if not (self.least or self.usual_number):
                return 0
            return 0 if self.when and hindrance(self.when, frame) else self.usual(frame)
        least, most = self.limits(frame)
        if not (isinstance(answer, int) and least <= answer <= most):
            wanted = "true or false" if self.kind == "flag" else f"from {least} to {most}"
            raise Malformed(f"{quoted(self.label)} must be {wanted}, not {quoted(answer)}.")
        return int(answer)

    def _name(self, machine: Machine, frame: Frame, picks: Sequence[Pick]) -> None:
        names = frame.names
        number, label, place, _ = picks[0]
        labels: tuple[str, ...] = (label,) if label else ()
        places: tuple[str, ...] = (place,) if place else ()
        if len(picks) > 1:
            number, labels = sum(pick[0] for pick in picks), tuple(pick[1] for pick in picks)
            places = tuple(pick[2] for pick in picks if pick[2])
        machine.listener.chose(self, frame, number, labels)
        if self.is_after:
            number = 1
        elif self.is_for_many:
            if self.kind == "flag" and not number:
                return
            own = f"{self.key} {frame.own.ref}"
            names[own], names[f"{own}:"], names[f"{own}@"] = number, labels, places
            labels, places = labels or (frame.own.name,), (frame.own.ref,)
        if self.is_after or self.is_for_many:
            number += names.get(self.key, 0)
            labels = names.get(self.labels_key, ()) + labels
            places = names.get(self.places_key, ()) + places
        names[self.key] = number
        if labels:
            names[self.labels_key] = labels
        if places:
            names[self.places_key] = places
            if self.key == OPPONENT and (chosen := frame.world.place_of(places[0])):
                frame.target = chosen[0]

    def volunteers(
        self, frame: Frame, most: int | None = None, among: Callable[[Holder], bool] | None = None
    ) -> list[Holder]:
        """Return those who could take it up now, or just the first few."""
        taken = () if self.is_after else frame.names.get(self.places_key, ())
        able: list[Holder] = []
        for holder in filter(among, self.answerers(frame)) if len(taken) < self.takers else ():
            frame.own = holder
            if len(able) != most and holder.ref not in taken and self.is_open(frame):
                able.append(holder)
        frame.own = frame.actor
        return able
