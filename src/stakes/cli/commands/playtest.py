"""`stakes playtest`."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from stakes.cli import fields, terminal
from stakes.cli.inputs import add_rule_flags, house_rules, writable, write_file
from stakes.cli.parser import Parser
from stakes.core.forms.house_rules import label
from stakes.core.refusal import Malformed
from stakes.core.text.words import listed
from stakes.games.catalogue import find_game, game_names
from stakes.lab.batches import Simulation, Spread
from stakes.lab.playtest_report import report
from stakes.lab.variants import playtest_of, variants

_MOST_JOBS = 256


def run(parser: Parser, words: list[str]) -> int:
    if not words or words[0].startswith("-"):
        games = listed(game_names(), "or")
        parser.add_argument("game", metavar="GAME", help=f"{games}; add --help for its options")
        parser.parse_known_args(words)
        raise Malformed(f"Name the game first: {games}.")
    game = find_game(words[0])
    parser.prog += f" {game.name}"
    _add_flags(parser)
    fields.add(parser, playtest_of(game))
    flags = parser.parse_args(words[1:])
    if flags.jobs is not None and not 1 <= flags.jobs <= _MOST_JOBS:
        raise Malformed(f"--jobs must be from 1 to {_MOST_JOBS}.")
    rules, file = house_rules(game.start.rules, flags), flags.report and writable(flags.report)
    options = fields.given(flags, playtest_of(game), game, rules)
    compared = variants(game, options, {label(rules): rules}, flags.vary, flags.all_games)
    simulation, status = Simulation(compared), 0
    try:
        with _progress(simulation.sessions) as show:
            simulation.run(Spread(flags.jobs, flags.scheduler), show)
    except KeyboardInterrupt:
        status = 130
    if simulation.batches:
        found = report(simulation)
        terminal.show(found, flags.json)
        if file:
            from stakes.lab.report_file import html

            command = shlex.join(["stakes", "playtest", *words])
            write_file(file, html(f"A playtest of {game.title}", command, found))
    return status


def _add_flags(parser: Parser) -> None:
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=A,B",
        help="compare values of a house rule or an option, on the same draws; repeatable",
    )
    parser.add_argument(
        "--all-games", action="store_true", help="compare every game of points, and a coin"
    )
    add_rule_flags(parser)
    parser.add_argument("--report", metavar="FILE.html", help="also write a page with charts")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--jobs", type=int, metavar="N", help="processes to use (every core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")


@contextmanager
def _progress(sessions: int) -> Iterator[Callable[[Simulation], bool]]:
    """A bar on a terminal, or a line now and then in a log."""
    console, next_line = Console(stderr=True), time.monotonic() + 2

    def show(simulation: Simulation) -> bool:
        nonlocal next_line
        bar.update(task, completed=simulation.played)
        if bar.disable and time.monotonic() >= next_line:
            next_line = time.monotonic() + 10
            print(f"{simulation.played:,} of {sessions:,} sessions.", file=sys.stderr, flush=True)
        return True

    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(f"{sessions:,} sessions. Ctrl-C stops.", total=sessions)
        yield show
