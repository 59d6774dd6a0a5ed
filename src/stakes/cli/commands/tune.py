"""`stakes tune`."""

from stakes.cli.parser import Parser
from stakes.cli.simulating import SimulationCommand, progress
from stakes.lab.searches.asking import base_of, tune
from stakes.lab.searches.trials import Trials


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument(
        "--want",
        action="append",
        default=[],
        metavar="AIM",
        help="such as 'forced<0.03' or '40%%<wins<60%%'; repeatable. With none, lists the figures",
    )
    parser.add_argument(
        "--among", default="", metavar="RULE,RULE", help="change only these house rules"
    )
    parser.add_argument(
        "--bold", action="store_true", help="try extreme values, and let other figures move"
    )
    command = SimulationCommand(parser, words)
    flags = command.flags
    base = base_of(command.game, command.rules, command.options)
    with command.workers() as workers, progress() as show:
        among = flags.among.replace(",", " ").split()
        report = tune(Trials(workers, show), base, flags.want, among, flags.bold)
    command.show(report, "Tuning")
    return int(report.data()["rules"] is None)
