"""Evenings of The Starflower Throne, played by bots."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated

from stakes.games.starflower.answers import Accept, Reject, Vote, has_vote, yet_to_vote
from stakes.games.starflower.bots.solver import Model
from stakes.games.starflower.bots.styles import STYLES, Fair, Footing, within_limits
from stakes.games.starflower.cast import COURT
from stakes.games.starflower.closing import Settled
from stakes.games.starflower.house_rules import Rules
from stakes.games.starflower.offers import Challenge, Compel, Insist
from stakes.games.starflower.sheet import MOST_QUALITIES, Sheet
from stakes.games.starflower.state import State
from stakes.rules import Evening, Events, Game, Measure, Meta, Name, SeatId, TooLarge, about, listed
from stakes.rules.lab import percent
from stakes.rules.purses import Contest, Contests, Side, numbers

_BOTS = (
    "The players’ styles, with commas: fair, hoarder (bids low), bully (bids high), farmer (plays "
    "for points), random, and equilibrium (plays best)."
)
_ACCEPT = Accept()
_APT = 70
"""The percentage of compels where the Quality really could drive the character to it."""
_FORESIGHT = 40
"""With more scenes left than this, the equilibrium bot plays as if there were this many."""
Bots = Mapping[SeatId, Fair]


class Intrigues(Contests[State, Fair], kw_only=True):
    """Simulated evenings, in which two seats at a time privately care how a scene goes."""

    unit = "challenges"
    styles = {name: style.described for name, style in STYLES.items()}

    bots: Annotated[Name, about("Bots", _BOTS)] = "fair,hoarder,bully,farmer"
    compels: Annotated[
        int,
        Meta(ge=0, le=100),
        about("Compels", "The percentage of scenes with a chance to compel as well."),
    ] = 15

    @classmethod
    def versions(cls, rules: Rules) -> dict[str, Rules]:
        return {"Starflower": rules}

    def horizon(self, rules: Rules) -> int:
        return self.scenes if rules.refresh == "session" else super().horizon(rules)

    def check(self, rules: Rules) -> None:
        super().check(rules)
        if numbers("qualities", self.qualities)[-1] > MOST_QUALITIES:
            raise TooLarge(f"A character has at most {MOST_QUALITIES} Qualities.")
        if "equilibrium" in self.mix():
            _model(self, rules).require_small()

    def prepare(self, evening: Evening[State]) -> None:
        most = max(1, numbers("qualities", self.qualities)[-1])
        for seat in evening.seats:
            has = min(most, evening.public.rules.npc_qualities) if seat.is_gm else most
            qualities = tuple(f"Quality {n}" for n in range(1, has + 1))
            evening.move(seat, COURT.move("import", sheets=(Sheet(seat.name, qualities),)))

    def bot(self, style: str, evening: Evening[State]) -> Fair:
        return STYLES[style](_model(self, evening.public.rules), evening.bot_random)

    def settle(self, evening: Evening[State], contest: Contest, bots: Bots) -> bool:
        actor, opponent, left = contest.actor, contest.opponent, contest.scenes_left
        insisted = None
        if contest.coin and evening.knowledge.public.rules.insist:
            insisted = _offer(evening, Insist, actor, opponent, bots, left)
        if insisted is None:
            stands = not _offer(evening, Challenge, opponent, actor, bots, left)
        else:
            stands = insisted
        if evening.extra_random.random() * 100 < self.compels:
            self._compel(evening, opponent, actor, bots)
        return stands

    def _compel(self, evening: Evening[State], mover: Side, target: Side, bots: Bots) -> None:
        values, random = numbers("values", self.values), evening.extra_random
        wish, reluctance = random.choice(values), random.choice(values)
        apt, state = random.random() * 100 < _APT, evening.known_to(mover.seat)
        footing = Footing(state.rules, state.free(mover.seat.id), 0, 0, 0, 0)
        strength = within_limits(bots[mover.seat.id].compels(wish), footing)
        qualities, seat = state.characters[target.seat.name].qualities, target.seat
        if strength is None or not qualities:
            return
        evening.move(mover.seat, Compel(seat.name, qualities[0], "gives in", strength))
        if not bots[seat.id].resists(reluctance, strength):
            evening.move(seat, _ACCEPT)
            return
        state = evening.known_to(seat)
        (offer,) = state.offers.values()
        own = bots[seat.id].finds_reasonable(apt, True) if has_vote(state, seat, offer) else None
        evening.move(seat, Reject(reasonable=own))
        for voter in yet_to_vote(state := evening.public, state.offers.get(offer.id, offer)):
            if evening.knowledge.public.offers:
                vote = Vote(reasonable=bots[voter].finds_reasonable(apt, False))
                evening.move(state.seats[voter], vote)

    @staticmethod
    def observe(events: Events, state: State, tally: dict[str, int]) -> None:
        for event in events:
            if type(event) is not Settled or event.outcome == "withdrawn":
                continue
            offer, accepted = event.offer, event.outcome == "accepted"
            if offer.kind == "compel":
                tally["compels"] += 1
                tally["compels_accepted"] += accepted
                tally["compels_void"] += event.outcome == "void"
                if offer.vote:
                    tally["compels_disputed"] += offer.vote.cast.get(offer.answerer) is False
            else:
                tally["challenges"] += 1
                tally["strength"] += offer.strength
                tally["accepted"] += accepted
                tally["hopeless"] += event.forced
                tally["free"] += not offer.price
                tally["emptied"] += not state.purses[offer.proposer if accepted else offer.answerer]

    def measures(self, game: Game[State], rules: Rules) -> Iterable[Measure]:
        keener, *shared = super().measures(game, rules)
        yield keener
        yield Measure("challenges", "scenes", "Scenes with a challenge")
        yield Measure("forced", "challenges", "Challenges with a forced acceptance", headline=True)
        for key, label in {
            "hopeless": "Forced, whatever Qualities helped",
            "accepted": "Challenges that are accepted",
            "free": "Challenges that are free to make",
            "emptied": "Challenges that leave the payer broke",
        }.items():
            yield Measure(key, "challenges", label, observable=True)
        yield Measure("strength", "challenges", "Mean strength", share=False, observable=True)
        for key, label in {
            "compels_accepted": "Compels that are carried out",
            "compels_disputed": "Compels that their target disputes",
            "compels_void": "Compels that the vote makes void",
        }.items():
            yield Measure(key, "compels", label, observable=True)
        yield from shared

    def findings(self, figures: Mapping[str, float], rules: Rules) -> Iterable[str]:
        first, *rest = super().findings(figures, rules)
        yield first
        if "forced" in figures:
            yield (
                f"{percent(figures['forced'], 1)} of challenges must be accepted for want of "
                f"points, and {percent(figures['free'], 1)} cost nothing to make."
            )
        yield from rest

    def assumptions(self, rules: Rules) -> Iterable[str]:
        yield from super().assumptions(rules)
        helping = listed(map(str, numbers("qualities", self.qualities)), "or")
        insists = " In half of scenes the actor may insist first." if rules.insist else ""
        yield (
            f"Each side has {helping} helping Qualities, in plain view. A scene has one challenge "
            f"at most, so no Quality is ever spent when it is wanted.{insists}"
        )
        if self.campaign == 1 and rules.refresh != "never":
            yield "Refreshing purses shows only when “campaign” is more than 1."
        if self.compels:
            yield (
                f"In {self.compels}% of scenes the opponent may then compel the actor, and {_APT}% "
                "of compels are reasonable. Compels move points, but count toward no gain."
            )


@lru_cache(maxsize=16)
def _model(playtest: Intrigues, rules: Rules) -> Model:
    values, qualities = numbers("values", playtest.values), numbers("qualities", playtest.qualities)
    return Model(rules, min(playtest.horizon(rules), _FORESIGHT), values, qualities)


def _offer(
    evening: Evening[State],
    kind: type[Challenge | Insist],
    proposer: Side,
    answerer: Side,
    bots: Bots,
    scenes_left: int,
) -> bool | None:
    """Whether the offer is accepted, or None if none is made."""
    one, other = proposer.seat, answerer.seat
    state = evening.knowledge.of(one.id)
    rules, characters = state.rules, state.characters
    mine = state.usable(characters[one.name])[: rules.countable(proposer.qualities)]
    theirs = state.usable(characters[other.name])[: rules.countable(answerer.qualities)]
    can_spend = state.free(other.id)
    footing = Footing(rules, state.free(one.id), len(mine), can_spend, len(theirs), scenes_left)
    strength = within_limits(bots[one.id].strength(proposer.care, footing), footing)
    if strength is None:
        return None
    evening.move(one, kind(one.name, strength, mine, against=other.name, text="acts"))
    can_pay = rules.payment(strength, len(theirs)) <= can_spend
    if can_pay and bots[other.id].rejects(answerer.care, strength, footing):
        evening.move(other, Reject(qualities=theirs))
        return False
    evening.move(other, _ACCEPT)
    evening.tally["forced"] += not can_pay
    return True
