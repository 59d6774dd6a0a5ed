"""Changes to an identity's harm, and what they put an end to."""

from collections.abc import Iterator
from typing import Any, Literal

from stakes.games.personae.consequences.traits_in_use import Released, release_maintained
from stakes.games.personae.events import ToIdentity
from stakes.games.personae.sheets.sheet import Sheet
from stakes.games.personae.sheets.shock import MOST_SHOCK, Harm, harm_of
from stakes.games.personae.state import Identity, State
from stakes.rules import Event, Line, SeatId, Seats, replace


class Struck(ToIdentity, tag="struck/1", kw_only=True, omit_defaults=True):
    by: str
    was: Harm
    harm: Harm
    obstacle: bool = False

    def apply(self, state: State) -> State:
        return state.amend(
            self.identity,
            harm=self.harm,
            struck_by=self.by,
            harmed_in=state.scene,
            stabilised=False,
            mends_after=0,
        )

    def tell(self, seats: Seats) -> Line:
        line = self._line()
        fell = self.harm.status != self.was.status
        return replace(line, who=self.identity, recall="fall") if fell else line

    def _line(self) -> Line:
        name, harm = self.identity, self.harm
        if harm.status == "negated":
            return Line(f"{name} is {'overcome' if self.obstacle else 'negated'}.")
        text = f"{name} is hit, and now has {harm}."
        if harm.shock == MOST_SHOCK:
            dying = f"{text} They need stabilising before the encounter ends."
            return Line(dying, gist=f"{name} is dying.")
        now = f"is at shock {harm.shock}" if harm.shock else f"has {harm}"
        return Line(text, gist=f"{name} {now if harm.status == 'active' else 'is inoperative'}.")


class HarmChanged(ToIdentity, tag="harm_changed/1", kw_only=True):
    harm: Harm
    why: Literal["recovered", "rested", "succumbed", "restated", "healed"]
    mends_after: int = 0
    seat: SeatId | None = None
    """The seat of an identity that succumbed."""

    def apply(self, state: State) -> State:
        stabilised = state.identities[self.identity].stabilised and self.harm.shock == MOST_SHOCK
        return state.amend(
            self.identity, harm=self.harm, mends_after=self.mends_after, stabilised=stabilised
        )

    def tell(self, seats: Seats) -> Line:
        name = self.identity
        rest = " The rest go when the next scene ends." if self.mends_after else ""
        text = {
            "recovered": f"{name} now has {self.harm}.{rest}",
            "rested": f"{name} shakes off their hits.",
            "succumbed": f"Nobody stabilised {name}, who is negated.",
            "restated": f"{name} now has {self.harm}.",
            "healed": f"{name} now has {self.harm}.",
        }[self.why]
        if self.seat:
            lost = seats[self.seat].role == "player"
            return Line(text, tone="loss" if lost else "plain", who=name, recall="fall")
        return Line(text, tone="note" if self.why == "rested" else "plain")


def release_if_down(identity: Identity, harm: Harm) -> Iterator[Released]:
    """Yield the end of what an identity maintains, if this harm leaves it unable to act."""
    if harm.status != "active":
        yield from release_maintained(identity)


def restate_harm(state: State, identity: Identity, sheet: Sheet) -> Iterator[Event[Any]]:
    """Yield the events that bring harm and effects into line with a new sheet or house rule."""
    was = identity.harm
    shock = was.shock or int(was.hits >= sheet.vitality(state.rules))
    now = harm_of(was.hits, shock, sheet, state.rules)
    if now != was and not identity.negated:
        yield HarmChanged(identity=identity.name, harm=now, why="restated")
        yield from release_if_down(identity, now)
    for lost in sorted(identity.in_effect.keys() - {power.name for power in sheet.preternae}):
        yield Released(identity=identity.name, preternae=lost)
