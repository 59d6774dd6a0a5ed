"""`stakes odds`."""

from stakes.cli import expression, terminal
from stakes.cli.parser import Parser
from stakes.dice.report import report


def run(parser: Parser, words: list[str]) -> int:
    text, flags = expression.parse(parser, words)
    terminal.show(report(text, flags.depth), flags.json)
    return 0
