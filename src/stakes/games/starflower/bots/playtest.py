"""Evenings of The Starflower Throne, played by bots."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from random import Random
from typing import Annotated, Any

from stakes.games.starflower.actions import Acted
from stakes.games.starflower.answers import VoteOpened
from stakes.games.starflower.bots import scenes
from stakes.games.starflower.bots.scenes import Bots
from stakes.games.starflower.bots.solver import Model
from stakes.games.starflower.bots.strategies import Pact, Sharp, Strong
from stakes.games.starflower.bots.styles import STYLES, Alliance, Fair, with_capped_scenes
from stakes.games.starflower.cast import CAST
from stakes.games.starflower.closing import Settled
from stakes.games.starflower.house_rules import Rules
from stakes.games.starflower.offers import OfferMade
from stakes.games.starflower.sheet import MOST_QUALITIES, Sheet
from stakes.games.starflower.state import State
from stakes.rules import (
    Evening,
    Event,
    Events,
    Game,
    Malformed,
    Measure,
    Meta,
    Name,
    SeatId,
    TooLarge,
    about,
    count,
    listed,
)
from stakes.rules.lab import percent
from stakes.rules.purses import Contest, Contests, numbers

_STYLES = STYLES | {"strong": Strong}
_BOTS = (
    "The players’ styles, with commas: fair, hoarder (bids low), bully (bids high), farmer (plays "
    "for points), saver (farms, then spends), disputer, random, strong, equilibrium (best only "
    "for two who both play so), or the word for an exploit."
)
_ALLIED = (
    "they hand their points to whichever is in a scene, add free challenges to each other’s, and "
    "give way to whichever cares more."
)


class StarflowerPlaytest(Contests[State, Fair], kw_only=True):
    """Simulated evenings, in which two seats at a time privately care how a scene goes."""

    unit, usual_aim = "challenges", "forced<5%"
    styles = {name: style.described for name, style in _STYLES.items()}
    searched = (Sharp, Pact)

    bots: Annotated[Name, about("Bots", _BOTS)] = "fair,hoarder,bully,farmer"
    compels: Annotated[
        int,
        Meta(ge=0, le=100),
        about("Compels", "The percentage of scenes with a chance to compel as well."),
    ] = 15
    compels_count: Annotated[
        bool,
        about("Compels count", "One that is carried out is a gain to one and a loss to the other."),
    ] = False
    rivals: Annotated[
        int, Meta(ge=1, le=8), about("Rivals", "How many seats care to stop each action.")
    ] = 1
    allies: Annotated[
        int,
        Meta(ge=0, le=31),
        about("Allies", "So many players pool points by compels, gang up, and never fight."),
    ] = 0

    @classmethod
    def versions(cls, rules: Rules) -> dict[str, Rules]:
        return {"Starflower": rules}

    def horizon(self, rules: Rules) -> int:
        return self.scenes if rules.refresh == "session" else super().horizon(rules)

    def check(self, rules: Rules) -> None:
        super().check(rules)
        if numbers("qualities", self.qualities)[-1] > MOST_QUALITIES:
            raise TooLarge(f"A character has at most {MOST_QUALITIES} Qualities.")
        if self.allies == 1:
            raise Malformed("An alliance takes two players or more.")
        if max(self.allies, self.rivals) > self.players:
            raise Malformed(
                f"With {count(self.players, 'player')}, there cannot be more allies or rivals."
            )
        if "equilibrium" in self.mix():
            with_capped_scenes(_model(self, rules)).require_small()

    def moves(self, rules: Rules) -> dict[str, Callable[[Event[Any]], bool]]:
        def offer(kind: str) -> Callable[[Event[Any]], bool]:
            return lambda event: isinstance(event, OfferMade) and event.offer.kind == kind

        return {
            "Act": lambda event: isinstance(event, Acted),
            "Challenge": offer("challenge"),
            "Compel": offer("compel"),
            "Name a Quality": lambda event: (
                isinstance(event, OfferMade) and bool(event.offer.qualities)
            ),
            "Dispute a compel": lambda event: isinstance(event, VoteOpened),
        } | ({"Insist": offer("insist")} if rules.insist else {})

    def worth_trying(self, rules: Rules) -> bool:
        """Return whether the purse cap leaves room, since among full purses nobody is ever paid."""
        return rules.purse_cap is None or rules.purse_cap > rules.starting_points + 1

    def prepare(self, evening: Evening[State]) -> None:
        most = max(1, numbers("qualities", self.qualities)[-1])
        for seat in evening.seats:
            has = min(most, evening.public.rules.npc_qualities) if seat.is_gm else most
            qualities = tuple(f"Quality {n}" for n in range(1, has + 1))
            evening.move(seat, CAST.move("import", sheets=(Sheet(seat.name, qualities),)))

    def bot(self, style: str, evening: Evening[State]) -> Fair:
        arguments = _model(self, evening.public.rules), evening.bot_random
        dials = self.strategy(style)
        return Strong(*arguments, dials) if isinstance(dials, Sharp) else _STYLES[style](*arguments)

    def seated(self, styles: Mapping[SeatId, str], evening: Evening[State]) -> dict[SeatId, Fair]:
        bots = super().seated(styles, evening)
        for seat in evening.players[: self.allies]:
            bots[seat.id].alliance = Alliance()
        allies = frozenset(seat for seat, bot in bots.items() if bot.alliance)
        for ally in allies:
            bots[ally].allies = allies - {ally}
        return bots

    def play(self, evening: Evening[State], session: int) -> None:
        super().play(evening, session)
        for seat in evening.players[: self.allies]:
            self.credit(evening, seat.id, "allies")

    def settle(self, evening: Evening[State], contest: Contest, bots: Bots) -> bool:
        actor, opponent = contest.actor.seat, contest.opponent.seat
        luck = evening.dice.random()
        rivals = []
        allies = bots[actor.id].allies
        if self.rivals > 1 or allies or bots[opponent.id].allies:
            rivals = scenes.further_challengers(evening, contest, bots, self.rivals, Random(luck))
            if self.compels:
                scenes.pool_points(evening, contest, bots)
        purse = evening.knowledge.public.purses[actor.id]
        if allies and scenes.allied(bots, actor, opponent, "truce"):
            stands = contest.actor.care >= contest.opponent.care
            rivals = []
        elif stands := scenes.goes_ahead(evening, contest, bots, rivals):
            evening.tally["stood"] += 1
            evening.tally["toll"] += purse - evening.knowledge.public.purses[actor.id]
        for rival in rivals:
            evening.gains[rival.seat.id] += 0 if stands else rival.care
            evening.parts[rival.seat.id] += rival.care > 0
        if evening.extra_random.random() * 100 < self.compels:
            scenes.compel(evening, opponent, actor, bots, self.compels_count)
        return stands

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
                if accepted:
                    tally["accepted"] += 1
                    tally["hopeless"] += event.forced
                if not offer.price:
                    tally["free"] += 1
                if not state.purses[offer.proposer if accepted else offer.answerer]:
                    tally["emptied"] += 1

    def measures(self, game: Game[State], rules: Rules) -> Iterable[Measure]:
        keener, *shared = super().measures(game, rules)
        yield keener
        several = self.rivals > 1 or self.allies or "pact" in self.bots
        label = "Challenges in a scene" if several else "Scenes with a challenge"
        yield Measure("challenges", "scenes", label, share=not several)
        yield Measure("forced", "challenges", "Challenges with a forced acceptance", headline=True)
        for key, label in {
            "hopeless": "Forced, whatever Qualities helped",
            "accepted": "Challenges that are accepted",
            "free": "Challenges that are free to make",
            "emptied": "Challenges that leave the payer broke",
        }.items():
            yield Measure(key, "challenges", label, observable=True)
        yield Measure("strength", "challenges", "Mean strength", share=False, observable=True)
        yield Measure("toll", "stood", "Points paid to see an action through", share=False)
        for key, label in {
            "compels_accepted": "Compels that are carried out",
            "compels_disputed": "Compels that their target disputes",
            "compels_void": "Compels that the vote makes void",
        }.items():
            yield Measure(key, "compels", label, observable=True)
        yield from shared
        if self.allies:
            yield Measure("gain_allies", "scenes_allies", "An ally’s gain in a scene", share=False)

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
        challenges = (
            "A scene has one challenge at most, so no Quality is ever spent when it is wanted."
        )
        if self.rivals > 1:
            challenges = f"{self.rivals} seats care to stop each action, and challenge it in turn."
        yield f"Each side has {helping} helping Qualities, in plain view. {challenges}{insists}"
        if self.allies:
            yield f"The first {self.allies} players are allies: {_ALLIED}"
        if self.campaign == 1 and rules.refresh != "never":
            yield "Refreshing purses shows only when “campaign” is more than 1."
        if self.compels:
            counting = "Compels move points, but count toward no gain."
            if self.compels_count:
                counting = "One that is carried out gains and loses what each cares about it."
            yield (
                f"In {self.compels}% of scenes the opponent may then compel the actor, and "
                f"{scenes.REASONABLE_PERCENT}% of compels are reasonable. {counting}"
            )


@lru_cache(maxsize=16)
def _model(playtest: StarflowerPlaytest, rules: Rules) -> Model:
    values, qualities = numbers("values", playtest.values), numbers("qualities", playtest.qualities)
    return Model(rules, playtest.horizon(rules), values, qualities, playtest.leftover / 100)
