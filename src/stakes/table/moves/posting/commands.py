"""Commands that are typed in a post, as other tables spell them."""

import re
from itertools import islice
from typing import Any, Literal, NamedTuple

from stakes.core.game import Game
from stakes.core.refusal import Malformed, Refusal
from stakes.core.seats import Seat
from stakes.core.state import State
from stakes.core.text.names import fold, suggest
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
_QUOTED = re.compile(r"""["“„«‘'\[]([^"“”»\]\n]+?)["”“»’'\]](?!\w)[\s:,]*""")
_WORD = re.compile(r"[^\s:,]+[\s:,]*")
_INLINE_ROLL = re.compile(
    r"\[\[ ?(?:(?P<command>/\w+) )?(?P<dice>\d+d[\d%f][^\[\]\n]{0,80}|d\d[\d +*/-]*)]]",
    re.IGNORECASE,
)
_JOINER = re.compile(r"[\s,]*(?:,\s*(?:and\s)?|[&+]|\sand\s|(?=@))\s*@?", re.IGNORECASE)
"""What stands between two names in a list."""
_SEVERAL = re.compile(r"(?:\[([^\]\n]{1,400})]:?|([^:\n]{1,400}):)\s*")
_MENTION = re.compile(r"(?<![\w@])@(?=\S)|\bover to (?:you,? )?@?", re.IGNORECASE)
_AFTER_A_NAME = re.compile(r"['’]s\b|[.!?;)*]")
_MOST_WORDS, _MOST_MENTIONS = 12, 40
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
        _require_no_inline_roll(text)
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


def _require_no_inline_roll(text: str) -> None:
    if inline := _INLINE_ROLL.search(text):
        command = f"{inline['command'] or '/r'} {inline['dice']}"
        detail = f"Dice in [[ ]] are not rolled here, so nothing is sent. Say {quoted(command)}"
        raise Malformed(f"{detail} in a post of its own, or take out the brackets.", "inline_roll")


def mentioned(game: Game[Any], state: State, text: str) -> list[Seat]:
    """Return the seats that a post names after an @ or “over to”. An unclear name calls nobody."""
    if not (marks := [*islice(_MENTION.finditer(text), _MOST_MENTIONS)]):
        return []
    names = _seats_by_name(game, state)
    names = _seats_by_first_name(state, names) | names
    tails = (_AFTER_A_NAME.sub(" ", text[mark.end() :][:200]) for mark in marks)
    longest = (readings[-1][0] for tail in tails if (readings := _readings(tail, names)))
    return [*dict.fromkeys(seat for seats in longest if len(seats) == 1 for seat in seats)]


def addressed(game: Game[Any], state: State, text: str) -> tuple[list[Seat], str]:
    """Return the seats that a whisper starts by naming, and the rest. Doubt is refused."""
    names, text = _seats_by_name(game, state), text.removeprefix("@")
    first_names = _seats_by_first_name(state, names)
    if (written := _SEVERAL.match(text)) and fold(written[1] or written[2]) not in names:
        each_name = _JOINER.split(written[1] or written[2])
        meant = [(first_names | names).get(fold(name), set()) for name in each_name]
        if each_name[1:] and all(len(seats) == 1 for seats in meant) and text[written.end() :]:
            return [seat for seats in meant for seat in seats], text[written.end() :]
        strangers = [name for name, seats in zip(each_name, meant, strict=True) if not seats]
        if meant[0] and strangers and all(len(name.split()) <= 2 for name in strangers):
            raise _unknown(state, strangers[0])
    readings = _readings(text, names) or _readings(text, first_names)
    seats = {seat.id: seat for among, _ in readings for seat in among}
    if not seats:
        raise _unknown(state, next(iter(_leading_names(text)), (text, ""))[0])
    if len(seats) > 1:
        whom = listed((seat.name for seat in seats.values()), "or")
        detail = f"That could be for {whom}. Put the name in quotation marks, or pick it under ⋯."
        raise Refusal("ambiguous", detail)
    (seat,), rest = readings[-1]
    if not rest:
        raise Malformed(f"Write something for {seat.name} after their name.")
    after_name = text[len(text.removesuffix(rest).rstrip(", \t\n")) :]
    if (joiner := _JOINER.match(after_name)) and _readings(
        after_name[joiner.end() :], names | first_names
    ):
        detail = (
            f"Is that for {seat.name} alone? Nothing is sent. Put a colon after the last name that "
            "it is for, as in /w Ann, Bob: we ride at dawn."
        )
        raise Refusal("ambiguous", detail)
    return [seat], rest


def _unknown(state: State, name: str) -> Refusal:
    hint = suggest(name, [seat.name for seat in state.present])
    return Refusal(
        "unknown_name", f"Nobody here is called {quoted(name)}, so nothing is sent.{hint}"
    )


def _readings(text: str, names: dict[str, set[Seat]]) -> list[tuple[set[Seat], str]]:
    """Return the seats that each name at the start of a text could mean, with the rest."""
    return [(names[fold(name)], rest) for name, rest in _leading_names(text) if fold(name) in names]


def _seats_by_first_name(state: State, names: dict[str, set[Seat]]) -> dict[str, set[Seat]]:
    """Return the seats that a seat's first name, or a character's last, could mean."""
    first_names = {fold(seat.name).partition(" ")[0] for seat in state.present} - {"the", "a", "an"}
    characters = names.keys() - {fold(seat.name) for seat in state.present}
    first_names |= {name.rpartition(" ")[2] for name in characters}
    return {
        first: {seat for name, seats in names.items() if first in name.split() for seat in seats}
        for first in first_names
    }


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
