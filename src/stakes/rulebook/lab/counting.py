"""What is counted of a rulebook's play, whether by bots or by people."""

from functools import lru_cache

from stakes.rulebook.lab.weighing import is_judged
from stakes.rulebook.playing.story import spent_in
from stakes.rulebook.running.book import Book, MoveRule, Outcome, Routine
from stakes.rulebook.running.machine import Listener
from stakes.rulebook.running.parts import Kind, Resource
from stakes.rulebook.running.questions import Ask
from stakes.rulebook.running.world import Frame
from stakes.rulebook.sheet import key_of

Tally = dict[str, int]
JUDGED = "rolls that can win or lose"
GAINED = "gained: "
LIMITS = {"past_max": "passes its max", "at_max": "fills", "at_zero": "runs out"}
_MOST_TRACKED = 6


@lru_cache(maxsize=4096)
def counted_as(move: MoveRule, outcome: str, result: str) -> list[str]:
    """Return the counts that one of a player's moves adds to."""
    names = ["conflicts", f"{move.key}_made"]
    names += ["rolls", f"{move.key}_{key_of(outcome)}"] if outcome else []
    return names + _by_result(move, result, "")


@lru_cache(maxsize=256)
def tracked(kind: Kind) -> list[Resource]:
    shown = (part for part in kind.parts.values() if part.shown_as != "nothing")
    return [part for part in shown if isinstance(part, Resource)][:_MOST_TRACKED]


def table_limits(book: Book) -> dict[str, str]:
    """Return by its count, in words, each shared limit that sets something off."""
    return {
        f"table_{part.key}_{limit}": f"{part.label} {words}"
        for part in (*tracked(book.table), *tracked(book.gm))
        for limit, words in LIMITS.items()
        if limit in part.triggers
    }


def by_a_player(move: MoveRule, label: str) -> str:
    """Return the count of a spend in a move."""
    return f"{move.key}_{key_of(label)}"


def by_others(move: MoveRule, label: str) -> str:
    """Return the count of a move's being "made", or of a spend in it, by any but the players."""
    return f"the GM, a foe or the table: {label} in {move.label}"


def _by_result(move: MoveRule, result: str, ending: str) -> list[str]:
    names = [JUDGED, *{"win": ["wins"], "loss": ["losses"]}.get(result, [])]
    return [name + ending for name in names if is_judged(move)]


@lru_cache(maxsize=16_384)
def _counted_for_a_bot(
    move: MoveRule, outcome: str, result: str, name: str, *ratings: str
) -> list[str]:
    endings = f" of {name}", *(f" with {rating}" for rating in ratings)
    by_whom = (name for ending in endings for name in _by_result(move, result, ending))
    return [*counted_as(move, outcome, result), *by_whom]


@lru_cache(maxsize=1024)
def _ratings_in(book: Book, move: MoveRule) -> tuple[list[str], list[str]]:
    """Return the ratings that a roll names, and the keys of those that are chosen for it."""
    inputs = move.roll.inputs if move.roll and is_judged(move) else {}
    own = [ask for ask in move.routine.asks.values() if ask.who == "player" and ask.sources]
    chosen = [ask.places_key for ask in own if ask.key in inputs]
    return [key for key in inputs if key in book.main.rating_keys], chosen


class Counting(Listener):
    def __init__(self, tally: Tally, book: Book) -> None:
        self._tally, self._book = tally, book
        self._reached: set[str] = set()
        """The table's limits that have been reached, each of which counts once a session."""

    def began(self, frame: Frame) -> None:
        if move := frame.routine.move:
            self._tally[f"{move.key} is begun"] += 1

    def settled(self, move: MoveRule, frame: Frame, outcome: Outcome | None) -> None:
        actor, names, tally = frame.actor, frame.names, self._tally
        if not actor.is_a_players:
            for label in ("made", outcome.label) if outcome else ("made",):
                tally[by_others(move, label)] += 1
            return
        label = outcome.label if outcome else str(names.get("result", "")) if move.roll else ""
        ratings, chosen = _ratings_in(self._book, move)
        if chosen:
            ratings = ratings + [
                ref.partition(" ")[2] for key in chosen for ref in names.get(key, ())
            ]
        result = outcome.result if outcome else "mixed"
        for name in _counted_for_a_bot(move, label, result, actor.name, *ratings):
            tally[name] += 1

    def ended(self, frame: Frame) -> None:
        if (move := frame.routine.move) and move.spends:
            named = by_a_player if frame.actor.is_a_players else by_others
            for label, _ in spent_in(frame):
                self._tally[named(move, label)] += 1

    def set_off(self, routine: Routine, frame: Frame) -> None:
        if frame.actor.is_a_players:
            self._tally[routine.tally_key] += 1
        elif frame.actor.id <= 0 and routine.tally_key not in self._reached:
            self._reached.add(routine.tally_key)
            self._tally[f"table_{routine.tally_key}"] += 1

    def chose(self, ask: Ask, frame: Frame, number: int, labels: tuple[str, ...]) -> None:
        for label in labels if ask.gained_by else ():
            self._tally[GAINED + label] += 1
