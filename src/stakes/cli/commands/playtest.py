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
    command = SimulationCommand(parser, words)
    flags = command.flags
    rule_sets = {label(command.rules): command.rules}
    compared = variants(command.game, command.options, rule_sets, flags.vary, flags.all_games)
    simulation = Simulation(compared)
    status = 0

    def show_progress(so_far: Simulation) -> bool:
        show(so_far.played / so_far.sessions, f"{so_far.played:,} of {so_far.sessions:,} sessions")
        return True

    try:
        with command.workers() as workers, progress() as show:
            simulation.run(workers, show_progress)
    except KeyboardInterrupt:
        status = 130
    except WorkLost as lost:
        print(f"stakes: {lost}", file=sys.stderr)
        status = 2
    if simulation.batches:
        command.show(report(simulation), "A playtest of")
    return status
