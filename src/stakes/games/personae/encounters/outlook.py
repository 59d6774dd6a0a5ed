"""For the chorus: how a fight is likely to go, from bots who play it many times."""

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
"""A table waits meanwhile, so long fights are played fewer times."""
_LIKELY, _MOST_NAMED = 0.2, 4


def in_order(state: State, fighters: Iterable[Identity]) -> tuple[str, ...]:
    return _told(tuple(_entrant(state, it) for it in fighters if not it.negated), state.rules, True)


def of_a_scene(state: State, cast: Iterable[str]) -> tuple[str, ...]:
    """The players' identities against these, in any order."""
    party = (it for it in state.identities.values() if not (state.is_chorus(it) or it.off_stage))
    foes = (ANYONE.named(state, state.gm, name) for name in cast)
    fighters = (it for it in (*party, *foes) if not (it.negated or it.sheet.obstacle))
    return _told(tuple(_entrant(state, it) for it in fighters), state.rules, False)


def _entrant(state: State, it: Identity) -> Entrant:
    healed = it.healed_in == state.scene
    return Entrant(
        it.sheet, state.is_chorus(it), it.harm, it.criticals, it.modifiers, tuple(it.spent), healed
    )


@lru_cache(maxsize=32)
def _told(entrants: tuple[Entrant, ...], rules: Rules, ordered: bool) -> tuple[str, ...]:
    if len({it.is_foe for it in entrants if it.harm.status == "active"}) < 2:
        return ()
    if len(entrants) > MOST_FIGHTERS:
        return (f"A fight of more than {MOST_FIGHTERS} is too large to preview.",)
    random, places = Random(0), list(range(len(entrants)))
    fights, attacks, wins, rounds, falls = 0, 0, 0, 0, Counter[str]()
    while fights < MOST_FIGHTS and attacks < MOST_ATTACKS:
        order = places if ordered else random.sample(places, len(places))
        fight = Skirmish(entrants, rules, random.getrandbits(40)).fight(order)
        fights, wins, rounds = fights + 1, wins + (fight.winner == "party"), rounds + fight.rounds
        attacks += sum(it.attacks for it in fight.fighters)
        falls.update(
            it.sheet.name
            for it in fight.party
            if not it.active and entrants[it.number].harm.status == "active"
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
        if len({state.is_chorus(it) for it in state.in_encounter if it.active}) < 2:
            raise Refusal("no_fight", "That takes an encounter in which both sides can act.")

    @classmethod
    def menu_offers(cls, state: State, seat: Seat) -> Iterator[Prompt]:
        yield cls.ask("Size up the fight", "menu", about=THE_ENCOUNTER, note="Only you are told.")

    def events(self, state: State, seat: Seat) -> Events:
        coming = (state.identities[name] for name in turns.coming(state))
        return [SizedUp(" ".join(in_order(state, coming)))]
