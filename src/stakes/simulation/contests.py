"""Scenes in which two seats each privately care how it goes, for games that are played for points.

Every such game gets the same draws from a seed, so that they can be compared with each other.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from operator import countOf
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from msgspec import Meta

from stakes.core.data import Data, Name, tag_of
from stakes.core.forms.fields import about
from stakes.core.forms.house_rules import HouseRules
from stakes.core.game import Game
from stakes.core.refusal import Malformed, TooLarge
from stakes.core.seats import Seat, SeatId
from stakes.core.text.names import match
from stakes.core.text.words import count, listed, quoted
from stakes.kits.purses import Purses
from stakes.simulation.evening import Evening
from stakes.simulation.playtests import Figures, Measure, Playtest
from stakes.simulation.reports import percent
from stakes.simulation.strategies import Strategy, strategy_for

P = TypeVar("P", bound=Purses)
B = TypeVar("B")
Percent = Annotated[int, Meta(ge=0, le=100)]
Leftover = Annotated[
    int,
    Meta(ge=0, le=1_000),
    about("A leftover point", "What one is worth at the end, as a percentage of a value of 1."),
]

_NUMBERS = re.compile(r"[0-9]{1,3}([ ,;+]+[0-9]{1,3})*[ ,;+]*")
_MOST_CAMPAIGN_SCENES = 10_000
_CHART_POINTS = 40
_GAINS_HEADING = "What each style wins in a scene, by how much it cares"
_PURSES_HEADING = "How each style’s purse changes in a session"


class Side(Data):
    seat: Seat
    care: int
    """What getting its way is worth to it. Only its own bot may look."""
    qualities: int


class Contest(Data):
    actor: Side
    opponent: Side
    coin: bool
    scenes_left: int
    """How many scenes remain before purses are reset, this one included."""


class Contests(Playtest[P], Generic[P, B], kw_only=True):
    """A playtest of contests between two seats. `B` is the game's kind of bot."""

    positional = ("players", "sessions", "bots")
    styles: ClassVar[Mapping[str, str]]
    """What each kind of bot does, by name."""
    searched: ClassVar[tuple[type[Strategy], ...]] = ()
    """The strategies that a search tries. The word for one is a style too."""

    values: Annotated[
        Name, about("Values", "What getting one’s way may be worth. Each draws one in private.")
    ] = "1,2,3,4,5"
    qualities: Annotated[
        Name, about("Qualities", "How many may help, in a game that has them. Each draws one.")
    ] = "0,1,2,3"
    bots: Annotated[Name, about("Bots", "The players’ styles, with commas.")] = (
        "fair,hoarder,bully,farmer"
    )
    gm_bot: Annotated[Name, about("The GM’s bot", "Its style.")] = "fair"
    gm_share: Annotated[
        Percent, about("The GM’s share", "The percentage of scenes that the GM is a side in.")
    ] = 50
    campaign: Annotated[
        int, Meta(ge=1, le=100), about("Campaign", "Sessions in a row at the same table.")
    ] = 1
    leftover: Leftover = 0

    @property
    def in_a_row(self) -> int:
        return self.campaign

    @classmethod
    def versions(cls, rules: Any) -> Mapping[str, HouseRules]:
        """The forms of this game that are worth holding against others, by name."""
        raise NotImplementedError

    def bot(self, style: str, evening: Evening[P]) -> B:
        raise NotImplementedError

    def seated(self, styles: Mapping[SeatId, str], evening: Evening[P]) -> dict[SeatId, B]:
        return {seat: self.bot(style, evening) for seat, style in styles.items()}

    def strategies(self, rules: Any) -> tuple[type[Strategy], ...]:
        return self.searched

    def strategy(self, style: str) -> Strategy | None:
        return strategy_for(style, self.searched)

    def settle(self, evening: Evening[P], contest: Contest, bots: Mapping[SeatId, B]) -> bool:
        """Play a scene, and say whether the actor gets its way."""
        raise NotImplementedError

    def horizon(self, rules: Any) -> int:
        """How many scenes a purse has to last."""
        return self.scenes * self.campaign

    def check(self, rules: Any) -> None:
        numbers("values", self.values)
        numbers("qualities", self.qualities)
        self.mix()
        if self.scenes * self.campaign > _MOST_CAMPAIGN_SCENES:
            raise TooLarge(f"A campaign can have at most {_MOST_CAMPAIGN_SCENES:,} scenes in all.")
        if self.sessions % self.campaign:
            raise Malformed(f"“sessions” must be a multiple of the campaign’s {self.campaign}.")

    def mix(self) -> tuple[str, ...]:
        """The GM's style, and then the players'."""
        return _styles_named(self.gm_bot, self.bots, tuple(self.styles), self.searched)

    def play(self, evening: Evening[P], session: int) -> None:
        # Styles move round from table to table, so that none has the luck of a seat.
        table, played = divmod(session, self.campaign)
        gm_style, *mix = self.mix()
        styles = {
            player.id: mix[(table + index) % len(mix)]
            for index, player in enumerate(evening.players)
        }
        styles |= {seat: strategy.word for seat, strategy in evening.tried.items()}
        bots = self.seated(styles | {evening.gm.id: gm_style}, evening)
        styles[evening.gm.id] = "GM"
        tally = evening.tally
        purses_before = evening.public.purses
        gains, parts = evening.gains, evening.parts
        charted = _charted_scenes(self.scenes * self.campaign)
        gm, unequal, keener_wins, broke, gm_broke = evening.gm.id, 0, 0, 0, 0
        for scene, contest in enumerate(self._contests(evening, played), played * self.scenes + 1):
            winner, loser = contest.actor, contest.opponent
            if not self.settle(evening, contest, bots):
                winner, loser = loser, winner
            evening.next_scene()
            won, care = winner.seat.id, winner.care
            gains[won] += care
            parts[won] += 1
            parts[loser.seat.id] += 1
            unequal += care != loser.care
            keener_wins += care > loser.care
            purses = evening.knowledge.public.purses
            broke += countOf(purses.values(), 0)
            gm_broke += not purses[gm]
            if keys := charted.get(scene):
                tally[keys[0]] += purses[gm]
                tally[keys[1]] += 1
        tally["seat_scenes"] += self.scenes * len(styles)
        tally["unequal"] += unequal
        tally["keener_wins"] += keener_wins
        tally["broke"] += broke
        tally["gm_broke"] += gm_broke
        tally["gm_runs_out"] += gm_broke > 0
        tally["gm_ends_with"] += purses[gm]
        for seat, style in styles.items():
            gains[seat] += (purses[seat] - purses_before[seat]) * self.leftover / 100
            self.credit(evening, seat, style)
            tally[f"points_{style}"] += purses[seat] - purses_before[seat]
            tally[f"sessions_{style}"] += 1

    def credit(self, evening: Evening[P], seat: SeatId, name: str) -> None:
        """Count a seat's session toward the figure `gain_NAME`."""
        scale = 100 if self.leftover else 1  # a tally holds whole numbers
        evening.tally[f"gain_{name}"] += round(scale * evening.gains[seat])
        evening.tally[f"scenes_{name}"] += scale * evening.parts[seat]

    def _contests(self, evening: Evening[P], played: int) -> Iterator[Contest]:
        players, gm = evening.players, evening.gm
        horizon = self.horizon(evening.public.rules)
        random = evening.scene_random
        size = self.scenes
        gm_share = self.gm_share / 100 if len(players) > 1 else 1
        cares = random.choices(numbers("values", self.values), k=2 * size)
        qualities = random.choices(numbers("qualities", self.qualities), k=2 * size)
        firsts = random.choices(range(len(players)), k=size)
        gaps = random.choices(range(1, max(2, len(players))), k=size)
        for scene, first in enumerate(firsts):
            actor, opponent = players[first], players[first - gaps[scene]]
            if (draw := random.random()) < gm_share:
                actor, opponent = (gm, actor) if draw < gm_share / 2 else (actor, gm)
            yield Contest(
                Side(actor, cares[scene], qualities[scene]),
                Side(opponent, cares[~scene], qualities[~scene]),
                random.random() < 0.5,
                horizon - (played * size + scene) % horizon,
            )

    def measures(self, game: Game[P], rules: Any) -> Iterable[Measure]:
        yield Measure("keener_wins", "unequal", "Won by who cares more", headline=True)
        yield Measure("broke", "seat_scenes", "Time spent broke", headline=True)
        yield Measure("gm_broke", "scenes", "Time that the GM is broke", headline=True)
        yield Measure("gm_runs_out", "sessions", "Sessions in which the GM goes broke")
        yield Measure("gm_ends_with", "sessions", "The GM’s purse as a session ends", share=False)
        for style in dict.fromkeys([*self.mix()[1:], "GM"]):
            yield Measure(f"gain_{style}", f"scenes_{style}", style, False, _GAINS_HEADING)
            yield Measure(f"points_{style}", f"sessions_{style}", style, False, _PURSES_HEADING)
        for scene, keys in _charted_scenes(self.scenes * self.campaign).items():
            yield Measure(*keys, "points", False, "The GM’s purse", at=scene)

    def findings(self, figures: Figures, rules: Any) -> Iterable[str]:
        if "keener_wins" in figures:
            yield (
                f"Among {listed(dict.fromkeys(self.mix()[1:]))} bots, whoever cares more gets "
                f"their way in {percent(figures['keener_wins'], 1)} of scenes. A coin would "
                "manage 50%."
            )
        yield (
            f"The GM goes broke in {percent(figures['gm_runs_out'], 1)} of sessions, and ends one "
            f"with {figures['gm_ends_with']:.1f} points on average."
        )
        gains = {
            style: figures[f"gain_{style}"]
            for style in self.mix()[1:]
            if f"gain_{style}" in figures
        }
        if len(gains) > 1:
            best, worst = max(gains, key=gains.__getitem__), min(gains, key=gains.__getitem__)
            yield (
                f"In a scene that it takes part in, the {best} bot gains most ({gains[best]:.2f}) "
                f"and the {worst} bot least ({gains[worst]:.2f})."
            )

    def assumptions(self, rules: Any) -> Iterable[str]:
        share = self.gm_share if self.players > 1 else 100
        values = listed(map(str, numbers("values", self.values)), "or")
        worth = f"{self.leftover / 100:g} each" if self.leftover else "nothing"
        row = f"after {self.campaign} sessions" if self.campaign > 1 else "each session"
        yield (
            f"A GM and {count(self.players, 'player')} play, and start afresh {row}. In each scene "
            f"two of them disagree, and the GM is one of those {share}% of the time. Getting its "
            f"way is worth {values} to each, which only it knows. That is what a bot gains: points "
            f"left over are worth {worth}."
        )
        gm_style, *mix = self.mix()
        yield f"The GM’s bot is {gm_style}. The players take turns as {listed(mix)}."
        for style in dict.fromkeys(self.mix()):
            strategy = self.strategy(style)
            does = (
                f"follows this advice: {strategy.description}" if strategy else self.styles[style]
            )
            yield f"The {style} bot {does}"


class CoinFlips(Contests[Any, None]):
    """A playtest in which a coin settles everything, which every game should beat."""

    styles = {"coin": "lets a coin settle everything."}
    bots: Name = "coin"
    gm_bot: Name = "coin"

    def bot(self, style: str, evening: Evening[Any]) -> None:
        return None

    def settle(self, evening: Evening[Any], contest: Contest, bots: Mapping[SeatId, None]) -> bool:
        return contest.coin

    def measures(self, game: Game[Any], rules: Any) -> Iterable[Measure]:
        return [
            measure for measure in super().measures(game, rules) if measure.key == "keener_wins"
        ]

    def assumptions(self, rules: Any) -> Iterable[str]:
        return ()


@lru_cache(maxsize=64)
def numbers(name: str, written: str) -> tuple[int, ...]:
    """Return the whole numbers in an option's text, in order.

    >>> numbers("values", "5, 1+1")
    (1, 1, 5)
    """
    if not _NUMBERS.fullmatch(written):
        raise Malformed(
            f"“{name}” must be whole numbers to 999, like 1,2,3, not {quoted(written)}."
        )
    return tuple(sorted(map(int, re.findall("[0-9]+", written))))


@lru_cache(maxsize=64)
def _styles_named(
    gm: str, players: str, known: tuple[str, ...], searched: tuple[type[Strategy], ...]
) -> tuple[str, ...]:
    styles = []
    for name in [gm, *(re.findall(r"[^\s,;+]+", players) or [players])]:
        strategy = strategy_for(name, searched)
        if (style := strategy.word if strategy else match(name, known)) is None:
            choices = listed([*known, *map(tag_of, searched)])
            raise Malformed(f"There is no {quoted(name)} bot. Choose from {choices}.")
        styles.append(style)
    return tuple(styles)


@lru_cache(maxsize=64)
def _charted_scenes(scenes: int) -> dict[int, tuple[str, str]]:
    """The scenes after which the GM's purse is noted, each with its keys in the tally."""
    charted = range(scenes, 0, scenes // -_CHART_POINTS)
    return {scene: (f"gm_purse_{scene}", f"at_scene_{scene}") for scene in reversed(charted)}
