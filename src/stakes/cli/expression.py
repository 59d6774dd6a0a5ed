"""The arguments that `stakes odds` and `stakes roll` share."""

from argparse import Namespace

from stakes.cli.parser import Parser
from stakes.dice.checks import USUAL_DEPTH


def parse(parser: Parser, words: list[str]) -> tuple[str, Namespace]:
    """Return the words as one expression, and the flags, whose `expression` has them apart."""
    parser.add_argument(
        "expression", nargs="+", metavar="EXPR", help="such as 4d6kh3, or 2d6 vs 1d12"
    )
    parser.add_argument(
        "--depth", type=int, default=USUAL_DEPTH, help="how often a die may explode (%(default)s)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    # argparse takes -5d10 for a flag, unless it holds a space.
    signed = [
        f" {word}" if word[:1] == "-" and word[:2] != "--" and word != "-h" else word
        for word in words
    ]
    flags = parser.parse_intermixed_args(signed)
    return " ".join(word.strip() for word in flags.expression), flags
