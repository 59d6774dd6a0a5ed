"""Bringing in a changed rulebook, and asking what became of the names that it lacks."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Annotated, Any

from stakes.core.forms.house_rules import amend
from stakes.rulebook.house_rules import Rules
from stakes.rulebook.playing.state import State
from stakes.rulebook.running.book import Book
from stakes.rulebook.sheet import key_of
from stakes.rulebook.sheets.lost_names import Became, Doubt, doubts
from stakes.rulebook.sheets.refitting import Refitting, lost_rules
from stakes.rules import (
    EVERYONE,
    THE_GM,
    Event,
    Events,
    Field,
    Line,
    Malformed,
    Meta,
    Move,
    Option,
    Preview,
    Prompt,
    Refusal,
    RulebookKept,
    Seat,
    Seats,
    about,
    choice,
    listed,
    quoted,
    replace,
)

GONE = "gone"


class Revised(Event[State], tag="rulebook_revised/2"):
    audience = EVERYONE
    rules: Rules
    title: str
    became: dict[str, str]

    def apply(self, state: State) -> State:
        return replace(
            state,
            rules=self.rules,
            became=self.became,
            kinds_met=(),
            proposed="",
            fitted_to=state.fitted_to or state.rules,
        )

    def parted(self) -> Events:
        whole, public = self.rules.rulebook, self.rules.public_text()
        if public == whole:
            return (self,)
        return replace(self, rules=replace(self.rules, rulebook=public)), RulebookKept(whole)

    def tell(self, seats: Seats) -> Line:
        return Line(f"A changed rulebook comes in: {self.title}.", tone="business")


class Proposed(Event[State], tag="rulebook_proposed/1"):
    audience, survives_undo = THE_GM, True
    rulebook: str

    def apply(self, state: State) -> State:
        return replace(state, proposed=self.rulebook)


class Revise(Move[State], tag="rulebook"):
    """The GM brings in a changed rulebook, between moves. Its preview says what that does."""

    gm_only = needs_fresh_screen = slow = True
    rulebook: Annotated[
        str, Meta(max_length=1_000_000), about("The rulebook’s file", kind="file")
    ] = ""
    became: dict[str, Any] | None = None
    """By each name that has gone, its new one, or "gone". If left out, the GM is asked."""
    drop: bool = False
    """Whether to leave the rulebook as it is after all."""

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        file = cls.field("rulebook", required=True, among=state.book.heading.title)
        yield cls.ask(
            "Bring in a changed rulebook",
            "menu",
            file,
            section="table",
            previewed=True,
            blocked=_busy(state),
        )

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        if state.proposed:
            gone = Option(GONE, "It is gone")
            fields = tuple(
                choice(key, f"What became of {doubt.label}?", [*doubt.heirs, gone])
                for key, doubt in doubts(state.book, Rules(state.proposed).book).items()
            )
            heading = "Some names in the rulebook have changed"
            yield cls.ask(
                "Bring it in",
                "now",
                Field("became", "", "group", fields=fields),
                about=heading,
                previewed=True,
                blocked=_busy(state),
            )
            yield cls.ask("Keep the old rulebook", "now", fields=(), about=heading).giving(
                drop=True
            )

    def events(self, state: State, seat: Seat) -> Events:
        if self.drop:
            return [Proposed("")] if state.proposed else []
        if busy := _busy(state):
            raise Refusal("conflict_open", busy)
        rules, became = self._rules(state)
        if self.became is None and doubts(state.book, rules.book):
            return [Proposed(rules.rulebook)]
        return [Revised(rules, rules.book.heading.title, became)]

    def preview(self, state: State, seat: Seat) -> Preview:
        rules, labels = self._rules(state)
        asked = [doubt.label for doubt in doubts(state.book, rules.book).values()]
        if self.became is None and asked:
            return Preview((f"You will be asked what became of {listed(asked)}.",))
        became = Became(labels, state.book)
        lines = [
            *lost_rules(state.rules, rules, became),
            *Refitting(state, state.rules, rules, became).told(seat),
        ]
        revealed = _revealed(state.book, rules.book, became)
        warnings = (f"More players will see {listed(revealed)}.",) if revealed else ()
        told = tuple(": ".join(line) for line in lines) or ("No sheet changes.",)
        return Preview((*warnings, *told), warnings=warnings)

    @classmethod
    def example(cls, state: State, seat: Seat, random: Random) -> dict[str, Any]:
        return {"rulebook": f"# Edition {random.randint(2, 3)}\n{state.rules.rulebook}"}

    def _rules(self, state: State) -> tuple[Rules, dict[str, str]]:
        if not (text := self.rulebook or state.proposed):
            raise Malformed("Give the changed “rulebook”.")
        if text == state.rules.rulebook.strip():
            raise Refusal("no_change", "This table has that very rulebook already.")
        rules = state.rules.with_rulebook(text)
        labels = _new_labels(self.became or {}, doubts(state.book, rules.book))
        became = Became(labels, state.book)
        for key, value in state.rules.values:
            with suppress(Refusal):
                rules = amend(rules, {became.house_rule(key): value})
        return rules, labels


def _new_labels(answers: dict[str, Any], asked: dict[str, Doubt]) -> dict[str, str]:
    """Return by its path the new label of each name that has one."""
    labels, taken = dict[str, str](), set[tuple[str, str]]()
    for old, new in ((old, str(new)[:200]) for old, new in answers.items() if new and new != GONE):
        doubt = asked.get(key_of(old[:200]), Doubt(old, [], ()))
        heir = next((heir for heir in doubt.heirs if key_of(heir) == key_of(new)), "")
        places = {(path.rpartition("/")[0], heir) for path in doubt.paths}
        if not heir or places & taken:
            raise Malformed(
                f"{quoted(doubt.label)} cannot have become {quoted(new)}. A name replaces just one."
            )
        labels |= dict.fromkeys(doubt.paths, heir)
        taken |= places
    return labels


def _busy(state: State) -> str:
    return "Settle or call off what is open first." if state.attempts else ""


def _revealed(old: Book, new: Book, became: Became) -> list[str]:
    """Return the label of each part or group that is less secret than it was."""
    kinds = {key_of(kind.label): kind for kind in new.every_kind}
    labels = (
        now.group or now.label
        for kind in old.every_kind
        if (heir := kinds.get(became.kind(kind)))
        for part in kind.parts.values()
        if (now := heir.parts.get(became.slot(kind, part.key)))
        and part.seen_by not in ("everyone", now.seen_by)
        and now.seen_by != "gm"
    )
    return [*dict.fromkeys(labels)]
