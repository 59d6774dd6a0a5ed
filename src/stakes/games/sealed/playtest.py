"""Evenings of sealed bids, played by bots."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import Annotated, Any, Literal, NamedTuple, get_args

from stakes.games.sealed.conflict import Bid, OpenConflict, Pass, Payout, Revealed, Rules, State
from stakes.rules import (
    Evening,
    Event,
    Events,
    Game,
    Measure,
    Meta,
    Name,
    SeatId,
    about,
    listed,
    replace,
)
from stakes.rules.lab import Strategy
from stakes.rules.purses import Contest, Contests


class Style(NamedTuple):
    described: str
    bid: Callable[[int, int, Random], int | None]
    """The bid, from how much the bot cares and its purse. None passes."""


STYLES = {
    "fair": Style("bids what it cares, and passes as a bystander.", lambda care, *_: care or None),
    "hoarder": Style("bids half of what it cares.", lambda care, *_: care // 2 if care else None),
    "bully": Style("bids twice what it cares.", lambda care, *_: 2 * care or None),
    "farmer": Style("bids 0 in every scene, for a share of the winning bid.", lambda *_: 0),
    "random": Style(
        "bids anything that it has, if it cares.",
        lambda care, purse, random: random.randint(0, purse) if care else None,
    ),
}


class Shading(Strategy, tag="shading"):
    tenths: Annotated[int, Meta(ge=0, le=30)] = 10
    """The bid, in tenths of how much the bot cares."""
    extra: Annotated[int, Meta(ge=0, le=3)] = 0
    bystander: Literal["passes", "bids_nothing"] = "passes"

    def told(self) -> Iterator[str]:
        extra = f", and {self.extra} more" if self.extra else ""
        share = "" if self.tenths == 10 else f"{self.tenths / 10:g} times "
        yield f"Bid {share}what you care{extra}."
        if self.bystander == "bids_nothing":
            yield "When you do not care, bid 0 instead of passing, for a share of the payout."

    def bid(self, care: int, purse: int, random: Random) -> int | None:
        if care:
            return care * self.tenths // 10 + self.extra
        return None if self.bystander == "passes" else 0


_OPEN, _PASS = OpenConflict("Who gets their way?"), Pass()


class SealedPlaytest(Contests[State, Style], kw_only=True):
    """Simulated evenings, in which two seats at a time privately care how a scene goes."""

    styles = {name: style.described for name, style in STYLES.items()}
    searched, usual_aim = (Shading,), "broke<10%"
    bots: Annotated[Name, about("Bots", f"The players’ styles, with commas: {listed(STYLES)}.")] = (
        "fair,hoarder,bully,farmer"
    )

    def moves(self, rules: Rules) -> dict[str, Callable[[Event[Any]], bool]]:
        return {
            "Bid": lambda event: isinstance(event, Revealed) and event.winner is not None,
            "Pass": lambda event: isinstance(event, Revealed) and None in event.bids.values(),
        }

    @classmethod
    def versions(cls, rules: Rules) -> dict[str, Rules]:
        return {
            f"Sealed, payout={payout}": replace(rules, payout=payout) for payout in get_args(Payout)
        }

    def bot(self, style: str, evening: Evening[State]) -> Style:
        strategy = self.strategy(style)
        return (
            Style(strategy.description, strategy.bid)
            if isinstance(strategy, Shading)
            else STYLES[style]
        )

    def settle(
        self, evening: Evening[State], contest: Contest, bots: Mapping[SeatId, Style]
    ) -> bool:
        cares = {side.seat.id: side.care for side in (contest.actor, contest.opponent)}
        evening.move(contest.actor.seat, _OPEN)
        for seat in evening.seats:
            purse = evening.known_to(seat).purses[seat.id]
            bid = bots[seat.id].bid(cares.get(seat.id, 0), purse, evening.bot_random)
            evening.move(seat, _PASS if bid is None else Bid(min(bid, purse)))
        last = evening.public.last
        assert last
        return last.winner == contest.actor.seat.id if last.winner in cares else contest.coin

    @staticmethod
    def observe(events: Events, state: State, tally: dict[str, int]) -> None:
        for event in events:
            if isinstance(event, Revealed):
                bids = [bid for bid in event.bids.values() if bid is not None]
                tally["conflicts"] += 1
                tally["answers"] += len(event.bids)
                tally["passes"] += len(event.bids) - len(bids)
                tally["paid"] += event.paid
                tally["unpaid"] += not event.paid
                tally["tied"] += bids.count(max(bids, default=0)) > 1
                tally["winner_broke"] += event.winner is not None and not state.purses[event.winner]

    def measures(self, game: Game[State], rules: Rules) -> Iterable[Measure]:
        yield from super().measures(game, rules)
        yield Measure("paid", "conflicts", "Mean payment", share=False, observable=True)
        yield Measure("passes", "answers", "Answers that are passes", observable=True)
        for key, label in {
            "unpaid": "Conflicts where nobody pays",
            "tied": "Conflicts with a tie for the highest bid",
            "winner_broke": "Conflicts that leave the winner broke",
        }.items():
            yield Measure(key, "conflicts", label, observable=True)

    def assumptions(self, rules: Rules) -> Iterable[str]:
        yield from super().assumptions(rules)
        yield (
            "Every seat answers a sealed conflict, though only two care. If neither of those wins, "
            "a coin settles it. Qualities are drawn, and unused."
        )
