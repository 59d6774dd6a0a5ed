"""The `stakes` command. Each subcommand's module loads only when it is the one asked for."""

import codecs
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from keyword import iskeyword

from stakes.cli.parser import Parser
from stakes.core.refusal import Refusal

COMMANDS = {
    "serve": "Run the table and the lab in a browser.",
    "open": "Open Stakes in a browser, and leave it running with no terminal.",
    "odds": "Count a dice expression's exact distribution.",
    "roll": "Roll a dice expression, showing every die.",
    "playtest": "Let bots play a game, and report what its rules do.",
    "exploits": "Search for play that beats a table of bots, and for rules that mend it.",
    "tune": "Find the fewest changes of house rules that meet your aims.",
    "rulebook": "Start, check or count a game of your own.",
    "report": "Hold a real table's figures against the bots'.",
    "export": "Print a table's whole file.",
    "import": "Restore a table from its file.",
    "backup": "Copy the whole store, even while people play.",
    "repair": "Bring a damaged table back as far as it is sound.",
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    codecs.register_error("nearest", _transliterate)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="nearest")
    try:
        return _run(words)
    except Refusal as refusal:
        print(f"stakes: {refusal.detail}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # piped into something that has read enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _transliterate(error: UnicodeError) -> tuple[str, int]:
    """Return the nearest ASCII, since Windows redirects output in a code page with no minus."""
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    return anyascii(error.object[error.start : error.end]) or "?", error.end


def _run(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        parser = Parser(prog=f"stakes {words[0]}", description=COMMANDS[words[0]])
        name = f"{words[0]}_" if iskeyword(words[0]) else words[0]
        module = import_module(f"stakes.cli.commands.{name}")
        status: int = module.run(parser, words[1:])
        return status
    from importlib.metadata import version

    from stakes.catalogue import all_games, failures, find_game, game_names
    from stakes.cli.commands import game

    if words and words[0] in game_names():
        return game.run(find_game(words[0]), words[1:])
    parser = Parser(prog="stakes", description="A table and a lab for small roleplaying games.")
    parser.add_argument("--version", action="version", version=version("stakes"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    for installed in all_games():
        if installed.name not in COMMANDS:
            commands.add_parser(installed.name, help=f"The commands of {installed.title}.")
    for failure in failures():
        print(f"stakes: {failure}", file=sys.stderr)
    parser.parse_args(words)
    parser.print_help()
    return 0
