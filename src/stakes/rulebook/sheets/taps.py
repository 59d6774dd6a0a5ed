"""The moves that start from a tap on a sheet, such as rolling a rating."""

from collections.abc import Iterator

from stakes.rulebook.running.asking import first_form
from stakes.rulebook.running.machine import is_open_to
from stakes.rulebook.running.world import Frame, Holder
from stakes.rulebook.sheets.cards import Taps, worked_out
from stakes.rules import Shortcut

_MOST_FOR_ONE = 5


def taps_of(*makers: Holder) -> Taps:
    """Return, by each thing that one of these could choose as a move begins, those moves."""
    taps: Taps = {}
    for maker in makers:
        for place, shortcut in worked_out(maker, _choices(maker)):
            taps[place] = (*taps.get(place, ()), shortcut)[:_MOST_FOR_ONE]
    return taps


def _choices(maker: Holder) -> Iterator[tuple[str, Shortcut]]:
    who = {"who": maker.name} if maker.id > 0 else {}
    for move in maker.world.book.moves.values():
        frame = Frame(maker.world, maker)
        if not (move.alone and is_open_to(move, frame)):
            continue
        choices = [ask for ask in first_form(move).asks if ask.sources and ask.several == 1]
        for ask in choices:
            if (ask is choices[0] or not ask.is_optional) and ask.applies(frame):
                for label, (_, place, _) in ask.offers(frame).items():
                    values = {"name": move.label, "choices": who | {ask.key: label}}
                    yield place, Shortcut(move.label, "attempt", values)
