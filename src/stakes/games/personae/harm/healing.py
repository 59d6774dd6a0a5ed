"""Healing someone with a trait."""

from collections.abc import Iterator
from typing import Any

from stakes.games.personae.challenges.helping import OTHER_DEEDS
from stakes.games.personae.consequences import turns
from stakes.games.personae.consequences.traits_in_use import spending
from stakes.games.personae.consequences.wounds import HarmChanged
from stakes.games.personae.events import ToIdentity
from stakes.games.personae.sheets import shock
from stakes.games.personae.sheets.sheet import Sheet, by_sheet
from stakes.games.personae.sheets.traits import Preternae, Usable, trait
from stakes.games.personae.state import ABLE, Identities, Identity, State
from stakes.rules import (
    Event,
    Events,
    Line,
    Move,
    Name,
    Option,
    Prompt,
    Refusal,
    Seat,
    Seats,
    choice,
    count,
    distinct,
    remembered,
    replace,
)
from stakes.rules.cast import OWN, VISIBLE, character_field, entrances, target_field


def _cannot_be_healed(state: State, seat: Seat, it: Identity) -> Refusal | None:
    if it.negated or not (it.harm.hits or it.harm.shock):
        why = f"{it.name} is {'negated, and past healing' if it.negated else 'unhurt'}."
    elif it.healed_in == state.scene:
        why = f"{it.name} has been healed in this scene already."
    else:
        return None
    return Refusal("cannot_heal", why)


HEALERS = ABLE.unless(turns.out_of_turn)
PATIENTS: Identities = VISIBLE.unless(_cannot_be_healed)


class Healed(ToIdentity, tag="healed/1", kw_only=True):
    triggers_reactions = True  # what it comes to may depend on a sheet that the healer cannot see
    helper: str
    trait: str
    amount: int
    text: str = ""

    def apply(self, state: State) -> State:
        return state.amend(self.identity, healed_in=state.scene)

    def tell(self, seats: Seats) -> Line:
        patient = "themselves" if self.helper == self.identity else self.identity
        return Line(f"{self.helper} heals {patient} with {self.trait}.", self.text)

    def aftermath(self, state: State) -> Iterator[Event[Any]]:
        it = state.identities[self.identity]
        harm = shock.healed(it.harm, self.amount, it.sheet, state.rules)
        yield HarmChanged(identity=it.name, harm=harm, why="healed")


class Heal(Move[State], tag="heal", rename={"trait": "with"}):
    """Take hits, or a level of shock, from someone. Each patient once a scene."""

    helper: Name
    identity: Name | tuple[Name, ...]
    """Preternae heal as many as their targets."""
    trait: Name

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        able = (it for it in _with_remedies(state, seat) if not HEALERS.hindrance(state, seat, it))
        if not (healers := [it for it in able if remedies(state, it)]):
            return
        patients = sorted(
            PATIENTS.all(state, seat),
            key=lambda it: (state.opposed(healers[0], it), -it.harm.shock),
        )
        traits = (
            Option(each.name, each.name, str(each), {"helper": (it.name,)})
            for it in healers
            for each in remedies(state, it)
        )
        patient = target_field("identity", "Whom?", patients)
        if patients and any(_reach(each) > 1 for it in healers for each in remedies(state, it)):
            patient = replace(patient, kind="choices", required=False, value=[patients[0].name])
        fields = (
            character_field("helper", "Who heals?", healers),
            patient,
            choice("with", "With", traits),
        )
        if patients and not (seat.is_gm or state.opposed(healers[0], patients[0])):
            yield cls.ask("Heal", "play", *fields)
        else:
            yield cls.ask("Heal", "menu", *fields, about=OTHER_DEEDS)

    def events(self, state: State, seat: Seat) -> Events:
        helper = HEALERS.named(state, seat, self.helper)
        names = (self.identity,) if isinstance(self.identity, str) else distinct(self.identity)
        patients = [PATIENTS.named(state, seat, name).name for name in names]
        used = trait(_healing(helper.sheet), self.trait, f"one of {helper.name}’s healing traits")
        state.require_unspent(helper, [used])
        if not 0 < len(patients) <= _reach(used):
            most = count(_reach(used), "patient")
            raise Refusal("too_many_targets", f"Choose whom to heal. {used.name} reaches {most}.")
        healed = (
            Healed(
                identity=it, helper=helper.name, trait=used.name, amount=used.heals, text=used.text
            )
            for it in patients
        )
        for name in patients:  # so that the turn does not pass over one whom this revives
            state = state.amend(name, harm=shock.Harm())
        acted = turns.after_acting(state, helper.name)
        return [*entrances(state, helper), *healed, *spending(helper, [used]), *acted]


def remedies(state: State, it: Identity) -> list[Usable]:
    """The traits that it could heal with now."""
    return [each for each in _healing(it.sheet) if state.is_unspent(it, each)]


def _reach(it: Usable) -> int:
    return (it.targets or 1) if isinstance(it, Preternae) else 1


@by_sheet
def _healing(sheet: Sheet) -> list[Usable]:
    return [each for each in sheet.usable if each.heals]


@remembered
def _with_remedies(state: State, seat: Seat) -> list[Identity]:
    return [each for each in OWN.all(state, seat) if _healing(each.sheet)]
