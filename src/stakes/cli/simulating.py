"""What `playtest`, `exploits` and `tune` share: a game, its options, progress and a report."""

import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.progress import Progress as Bar

from stakes.catalogue import game_names
from stakes.cli import fields, terminal
from stakes.cli.inputs import add_rule_flags, house_rules, writable, write_file
from stakes.cli.parser import Parser
from stakes.core.refusal import Malformed
from stakes.core.text.words import listed
from stakes.files.rulebook_files import game_or_file
from stakes.lab.searches.trials import Progress
from stakes.lab.variants import playtest_of
from stakes.simulation.reports import Report
from stakes.workers import Workers, workers_for

_MOST_JOBS = 256


class SimulationCommand:
    """The parsed command line of a simulation. Add a command's own flags to the parser first."""

    def __init__(self, parser: Parser, words: list[str]) -> None:
        if not words or words[0].startswith("-"):
            names = [name for name in game_names() if name != "rulebook"]
            games = listed([*names, "a rulebook’s file"], "or")
            parser.add_argument("game", metavar="GAME", help=f"{games}; add --help for its options")
            parser.parse_known_args(words)
            raise Malformed(f"Name the game first: {games}.")
        self.game, usual = game_or_file(words[0])
        self._command = shlex.join([*parser.prog.split(), *words])
        parser.prog += f" {self.game.name}"
        add_rule_flags(parser)
        parser.add_argument("--report", metavar="FILE.html", help="also write a page with charts")
        parser.add_argument("--json", action="store_true", help="print JSON")
        parser.add_argument("--jobs", type=int, metavar="N", help="processes to use (every core)")
        parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")
        fields.add_arguments(parser, playtest_of(self.game))
        self.flags = flags = parser.parse_args(words[1:])
        if flags.jobs is not None and not 1 <= flags.jobs <= _MOST_JOBS:
            raise Malformed(f"--jobs must be from 1 to {_MOST_JOBS}.")
        self.rules = house_rules(self.game, flags, usual)
        self._file = flags.report and writable(flags.report)
        self.options = fields.values_from(flags, playtest_of(self.game), self.game, self.rules)

    def workers(self) -> AbstractContextManager[Workers]:
        return workers_for(self.flags.jobs, self.flags.scheduler)

    def show(self, report: Report, title: str) -> None:
        terminal.show(report, self.flags.json)
        if self._file:
            from stakes.lab.report_file import html

            write_file(
                self._file,
                html(f"{title} {self.game.cover(self.rules).title}", self._command, report),
            )


@contextmanager
def progress() -> Iterator[Progress]:
    """Yield a function that shows progress: a bar on a terminal, or occasional lines in a log."""
    console = Console(stderr=True)
    next_line = time.monotonic() + 2

    def show(share: float, doing: str) -> None:
        nonlocal next_line
        bar.update(task, completed=share, description=f"{doing}. Ctrl-C stops.")
        if bar.disable and time.monotonic() >= next_line:
            next_line = time.monotonic() + 10
            print(f"{doing} ({share:.0%}).", file=sys.stderr, flush=True)

    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting.", total=1)
        yield show
