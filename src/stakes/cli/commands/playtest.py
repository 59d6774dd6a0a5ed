"""`stakes playtest`."""

import sys

from stakes.cli.parser import Parser
from stakes.cli.simulating import SimulationCommand, progress
from stakes.core.forms.house_rules import label
from stakes.lab.batches import Simulation
from stakes.lab.playtest_report import report
from stakes.lab.variants import variants
from stakes.workers import WorkLost


def run(parser: Parser, words: list[str]) -> int:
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
    asked = SimulationCommand(parser, words)
    rule_sets, flags = {label(asked.rules): asked.rules}, asked.flags
    compared = variants(asked.game, asked.options, rule_sets, flags.vary, flags.all_games)
    simulation, status = Simulation(compared), 0

    def go_on(it: Simulation) -> bool:
        show(it.played / it.sessions, f"{it.played:,} of {it.sessions:,} sessions")
        return True

    try:
        with asked.workers() as workers, progress() as show:
            simulation.run(workers, go_on)
    except KeyboardInterrupt:
        status = 130
    except WorkLost as lost:
        print(f"stakes: {lost}", file=sys.stderr)
        status = 2
    if simulation.batches:
        asked.show(report(simulation), "A playtest of")
    return status
