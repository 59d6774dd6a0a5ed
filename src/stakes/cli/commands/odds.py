"""`stakes odds`."""

from stakes.cli import expression, terminal
from stakes.cli.parser import Parser
from stakes.dice.report import report, swept


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("--sweep", metavar="NAME=1..6", help="try each value of a mechanic's name")
    text, flags = expression.parse(parser, words)
    odds = swept(text, flags.depth, flags.sweep) if flags.sweep else report(text, flags.depth)
    terminal.show(odds._replace(charts=()), flags.json)
    return 0
