"""The chorus's forecast of a fight, from bots who play it many times."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from random import Random

from stakes.games.personae.consequences import turns
from stakes.games.personae.encounters.order import THE_ENCOUNTER
from stakes.games.personae.encounters.skirmish import Entrant, Skirmish
from stakes.games.personae.house_rules import Rules
from stakes.games.personae.state import Identity, State
from stakes.rules import (
    THE_GM,
    Event,
    Events,
    Line,
    Move,
    Prompt,
    Refusal,
    Seat,
    Seats,
    count,
    listed,
)
from stakes.rules.cast import ANYONE

MOST_FIGHTS, MOST_ATTACKS, MOST_FIGHTERS = 400, 12_000, 40
"""The limits on a forecast. A table waits meanwhile, so long fights are played fewer times."""
_LIKELY, _MOST_NAMED = 0.2, 4


def of_a_fight(state: State, fighters: Iterable[Identity]) -> tuple[str, ...]:
    return _forecast(
        tuple(_entrant(state, identity) for identity in fighters if not identity.negated),
        state.rules,
        True,
    )


def of_a_scene(state: State, cast: Iterable[str]) -> tuple[str, ...]:
    """Return the forecast for the players' identities against this cast, in any order."""
    party = (
        identity
        for identity in state.identities.values()
        if not (state.is_chorus(identity) or identity.off_stage)
    )
    foes = (ANYONE.named(state, state.gm, name) for name in cast)
    fighters = (
        identity
        for identity in (*party, *foes)
        if not (identity.negated or identity.sheet.obstacle)
    )
    return _forecast(tuple(_entrant(state, identity) for identity in fighters), state.rules, False)


def _entrant(state: State, identity: Identity) -> Entrant:
    healed = identity.healed_in == state.scene
    return Entrant(
        identity.sheet,
        state.is_chorus(identity),
        identity.harm,
        identity.criticals,
        identity.modifiers,
        tuple(identity.spent),
        healed,
    )


@lru_cache(maxsize=32)
def _forecast(entrants: tuple[Entrant, ...], rules: Rules, ordered: bool) -> tuple[str, ...]:
    if len({entrant.is_foe for entrant in entrants if entrant.harm.status == "active"}) < 2:
        return ()
    if len(entrants) > MOST_FIGHTERS:
        return (f"A fight of more than {MOST_FIGHTERS} is too large to preview.",)
    random, places = Random(0), list(range(len(entrants)))
    fights = attacks = wins = rounds = 0
    falls = Counter[str]()
    while fights < MOST_FIGHTS and attacks < MOST_ATTACKS:
        order = places if ordered else random.sample(places, len(places))
        fight = Skirmish(entrants, rules, random.getrandbits(40)).fight(order)
        fights += 1
        wins += fight.winner == "party"
        rounds += fight.rounds
        attacks += sum(fighter.attacks for fighter in fight.fighters)
        falls.update(
            fighter.sheet.name
            for fighter in fight.party
            if not fighter.active and entrants[fighter.number].harm.status == "active"
        )
    likely = [
        f"{name} ({times / fights:.0%})"
        for name, times in falls.most_common(_MOST_NAMED)
        if times > _LIKELY * fights
    ]
    return (
        f"The party wins {wins / fights:.0%} of {count(fights, 'fight')} played by bots, in about "
        f"{count(max(1, round(rounds / fights)), 'round')}.",
        f"Likeliest to fall: {listed(likely)}." if likely else "Nobody is likely to fall.",
    )


class SizedUp(Event[State], tag="fight_sized_up/1"):
    audience, survives_undo = THE_GM, True
    outlook: str

    def tell(self, seats: Seats) -> Line:
        return Line(self.outlook, tone="business")


class SizeUp(Move[State], tag="size_up"):
    """The chorus alone is told how the encounter would go, if it were fought out from here."""

    gm_only = while_paused = slow = True

    @classmethod
    def require(cls, state: State, seat: Seat) -> None:
        if (
            len({state.is_chorus(identity) for identity in state.in_encounter if identity.active})
            < 2
        ):
            raise Refusal("no_fight", "That takes an encounter in which both sides can act.")

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Size up the fight", "menu", about=THE_ENCOUNTER, note="Only you are told.")

    def events(self, state: State, seat: Seat) -> Events:
        coming = (state.identities[name] for name in turns.upcoming(state))
        return [SizedUp(" ".join(of_a_fight(state, coming)))]
