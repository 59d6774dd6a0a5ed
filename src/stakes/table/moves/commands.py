"""Commands that are typed in a post, as other tables spell them."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import msgspec

from stakes.core.events import Events
from stakes.core.game import Game
from stakes.core.refusal import Malformed, Refusal
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.core.text.names import fold, suggest
from stakes.core.text.secret_parts import first_mark
from stakes.core.text.words import listed, quoted
from stakes.dice.reading.typed import COMMAND

Verb = Literal["say", "whisper", "emote", "ooc", "ic", "roll"]

_VERBS: dict[str, Verb] = {
    **dict.fromkeys(("w", "whisper", "msg", "tell"), "whisper"),
    **dict.fromkeys(("me", "em", "emote"), "emote"),
    **dict.fromkeys(("ooc", "o"), "ooc"),
    "ic": "ic",
}
_PRIVATE = "w|whisper|msg|tell|gmroll|gmr|gr|selfroll|sr|blindroll|broll|br"
_SLASH_COMMAND = re.compile(r"[/\uff0f]([^\W\d_]+)[\s:]*")
_MISPLACED = re.compile(
    rf"^[^\w\n]{{0,8}}?[/\\\uff0f] ?(?:{_PRIVATE})\s|\A(?:[.?!;](?:w|whisper|msg)|w/|@\S+ /w) ",
    re.IGNORECASE | re.MULTILINE,
)
_MIGHT_BE_MARKED = re.compile(r"%%|<!--|\|\||\[!|\|.{0,200}]]|<section|```|:[*_]{2}|[*_]{2}:")
_QUOTED = re.compile(r"""["“„«‘'\[]([^"“”»\]\n]+?)["”“»’'\]](?!\w)[\s:,]*""")
_WORD = re.compile(r"[^\s:,]+[\s:,]*")
_MOST_WORDS = 12
_COMMANDS_HINT = "The commands are /w NAME, /me, /ooc, /r, /gmroll, /selfroll and /blindroll."


class Command(NamedTuple):
    verb: Verb
    rest: str


def read_command(text: str) -> Command:
    """Return what a post asks for. Raises `Malformed` if it looks like a command that is not known.

    >>> read_command("/ME waves"), read_command("//me")
    (Command(verb='emote', rest='waves'), Command(verb='say', rest='/me'))
    """
    if COMMAND.match(text):
        return Command("roll", text)
    if text.startswith("//"):
        return Command("say", text[1:])
    if not (typed := _SLASH_COMMAND.match(text)):
        require_no_private_command(text)
        return Command("say", text)
    if (verb := _VERBS.get(fold(typed[1]))) is None:
        detail = (
            f"{quoted(typed[0].strip())} is no command here, so nothing is sent. {_COMMANDS_HINT}"
        )
        raise Malformed(f"{detail} To post a slash, start with //.", "unknown_command")
    if not (rest := text[typed.end() :]):
        raise Malformed(f"Write something after {typed[0].strip()}.")
    return Command(verb, rest)


def require_no_private_command(text: str) -> None:
    """Refuse what was meant as a whisper or a secret roll, where it would go to everyone."""
    if command := _MISPLACED.search(text):
        detail = (
            f"{quoted(command[0].strip())} looks like a private command, so nothing is sent. "
            "A command goes at the very start of a new post, as in /w NAME."
        )
        raise Malformed(detail, "misplaced_command")


def require_no_secret_part(request: object, decided: Events) -> None:
    """Refuse a remark or the like that a move would store where it is not kept secret."""
    if _MIGHT_BE_MARKED.search(str(request)):
        for text in _open_texts(msgspec.to_builtins(decided)):
            if mark := first_mark(text):
                detail = (
                    f"{quoted(mark.strip())} is marked as secret, but here it would not be, so "
                    "nothing is sent. Only pages and scenes keep secret parts. Take out the marks, "
                    "or whisper it without them."
                )
                raise Malformed(detail, "secret_part")


def _open_texts(stored: object) -> Iterator[str]:
    if isinstance(stored, str):
        yield stored
    elif isinstance(stored, dict):
        open_parts = (
            value for key, value in stored.items() if not re.match("secret|rulebook", str(key))
        )
        yield from _open_texts([*open_parts])
    elif isinstance(stored, list | tuple):
        for value in stored:
            yield from _open_texts(value)


def addressed(game: Game[Any], state: State, text: str) -> tuple[Seat, str]:
    """Return the seat that a whisper starts by naming, and the rest. An unclear name is refused."""
    names, text = _seats_by_name(game, state), text.removeprefix("@")
    readings = [
        (names[fold(name)], rest) for name, rest in _leading_names(text) if fold(name) in names
    ]
    seats = {seat.id: seat for among, _ in readings for seat in among}
    if not seats:
        first = next(iter(_leading_names(text)), (text, ""))[0]
        hint = suggest(first, [seat.name for seat in state.present])
        raise Refusal(
            "unknown_name", f"Nobody here is called {quoted(first)}, so nothing is sent.{hint}"
        )
    if len(seats) > 1:
        whom = listed((seat.name for seat in seats.values()), "or")
        detail = f"That could be for {whom}. Put the name in quotation marks, or pick it under ⋯."
        raise Refusal("ambiguous", detail)
    (seat,), rest = readings[-1]
    if not rest:
        raise Malformed(f"Write something for {seat.name} after their name.")
    return seat, rest


def _seats_by_name(game: Game[Any], state: State) -> dict[str, set[Seat]]:
    """Return the seats that each folded name could mean. A character's means its player."""
    names: dict[str, set[Seat]] = {}
    for character, seat in game.casting.players(state).items():
        if not state.seats[seat].removed:
            names[fold(character)] = {state.seats[seat]}
    names |= {fold(seat.name): {seat} for seat in state.present}
    for title in ("gm", "dm", fold(game.gm_title)):
        names.setdefault(title, set()).add(state.gm)
    return names


def _leading_names(text: str) -> list[tuple[str, str]]:
    """Return each way to read a name off the start of a text, with the rest, the shortest first."""
    if name := _QUOTED.match(text):
        return [(name[1], text[name.end() :])]
    ends = [word.end() for word in _WORD.finditer(text[:1_000])][:_MOST_WORDS]
    return [(text[:end].rstrip().rstrip(":,"), text[end:]) for end in ends]
