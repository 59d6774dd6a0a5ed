"""`stakes odds`."""

from stakes.cli import expression, terminal
from stakes.cli.parser import Parser
from stakes.core.refusal import Malformed, Refusal
from stakes.dice.reading.typed import parse
from stakes.dice.report import report, several, swept


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("--sweep", metavar="NAME=1..6", help="try each value of a mechanic's name")
    text, flags = expression.parse(parser, words)
    if flags.expression[1:] and all(map(_is_a_roll, flags.expression)):
        if flags.sweep:
            raise Malformed("Sweep one mechanic at a time.")
        odds = several(flags.expression, flags.depth)
    else:
        odds = swept(text, flags.depth, flags.sweep) if flags.sweep else report(text, flags.depth)
    terminal.show(odds._replace(charts=()), flags.json)
    return 0


def _is_a_roll(word: str) -> bool:
    """Return whether a word stands by itself, unlike those of `2d6 + 1d4` or `2d6 -1d4`."""
    try:
        return word.strip()[:1] not in "+-−" and "d" in word.lower() and bool(parse(word))
    except Refusal:
        return False
