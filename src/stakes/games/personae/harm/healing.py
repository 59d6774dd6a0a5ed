"""Healing someone with a trait."""

from collections.abc import Iterator
from typing import Any

from stakes.games.personae.challenges.helping import OTHER_DEEDS
from stakes.games.personae.consequences import turns
from stakes.games.personae.consequences.traits_in_use import spend_limits
from stakes.games.personae.consequences.wounds import HarmChanged
from stakes.games.personae.events import ToIdentity
from stakes.games.personae.sheets import shock
from stakes.games.personae.sheets.sheet import Sheet, sheet_cache
from stakes.games.personae.sheets.traits import Preternae, Usable, find_trait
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


def _cannot_be_healed(state: State, seat: Seat, identity: Identity) -> Refusal | None:
    if identity.negated or not (identity.harm.hits or identity.harm.shock):
        why = f"{identity.name} is {'negated, and past healing' if identity.negated else 'unhurt'}."
    elif identity.healed_in == state.scene:
        why = f"{identity.name} has been healed in this scene already."
    else:
        return None
    return Refusal("cannot_heal", why)


HEALERS = ABLE.unless(turns.out_of_turn)
PATIENTS: Identities = VISIBLE.unless(_cannot_be_healed)


class Healed(ToIdentity, tag="healed/1", kw_only=True):
    # The new harm may depend on a sheet that the healer cannot see.
    triggers_reactions = True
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
        identity = state.identities[self.identity]
        harm = shock.after_healing(identity.harm, self.amount, identity.sheet, state.rules)
        yield HarmChanged(identity=identity.name, harm=harm, why="healed")


class Heal(Move[State], tag="heal", rename={"trait": "with"}):
    """Take hits, or a level of shock, from someone. Each patient once a scene."""

    helper: Name
    identity: Name | tuple[Name, ...]
    """The patients. Preternae heal as many as they have targets."""
    trait: Name

    @classmethod
    def offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        able = (
            healer
            for healer in _with_remedies(state, seat)
            if not HEALERS.hindrance(state, seat, healer)
        )
        if not (healers := [healer for healer in able if remedies(state, healer)]):
            return
        patients = sorted(
            PATIENTS.all(state, seat),
            key=lambda patient: (state.opposed(healers[0], patient), -patient.harm.shock),
        )
        traits = (
            Option(remedy.name, remedy.name, str(remedy), {"helper": (healer.name,)})
            for healer in healers
            for remedy in remedies(state, healer)
        )
        patient = target_field("identity", "Whom?", patients)
        if patients and any(
            _most_patients(remedy) > 1 for healer in healers for remedy in remedies(state, healer)
        ):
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
        used = find_trait(
            _healing_traits(helper.sheet), self.trait, f"one of {helper.name}’s healing traits"
        )
        state.require_unspent(helper, [used])
        if not 0 < len(patients) <= _most_patients(used):
            most = count(_most_patients(used), "patient")
            raise Refusal("too_many_targets", f"Choose whom to heal. {used.name} reaches {most}.")
        healed = (
            Healed(
                identity=name,
                helper=helper.name,
                trait=used.name,
                amount=used.heals,
                text=used.text,
            )
            for name in patients
        )
        for name in patients:  # so that the turn does not pass over one whom this revives
            state = state.amend(name, harm=shock.Harm())
        acted = turns.after_acting(state, helper.name)
        return [*entrances(state, helper), *healed, *spend_limits(helper, [used]), *acted]


def remedies(state: State, identity: Identity) -> list[Usable]:
    """Return the traits that an identity could heal with now."""
    return [trait for trait in _healing_traits(identity.sheet) if state.is_unspent(identity, trait)]


def _most_patients(trait: Usable) -> int:
    return (trait.targets or 1) if isinstance(trait, Preternae) else 1


@sheet_cache
def _healing_traits(sheet: Sheet) -> list[Usable]:
    return [trait for trait in sheet.usable if trait.heals]


@remembered
def _with_remedies(state: State, seat: Seat) -> list[Identity]:
    return [identity for identity in OWN.all(state, seat) if _healing_traits(identity.sheet)]
