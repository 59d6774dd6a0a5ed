"""`stakes roll`."""

import json
import sys
from random import Random, SystemRandom

from stakes.cli import expression
from stakes.cli.parser import Parser
from stakes.dice.rolling import roll


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("--seed", type=int, help="roll the same dice each time")
    text, flags = expression.parse(parser, words)
    rolled = roll(text, SystemRandom() if flags.seed is None else Random(flags.seed), flags.depth)
    if flags.json:
        thrown = [
            {"label": each.label, "dice": [die._asdict() for die in each.dice]}
            for each in rolled.handfuls
        ]
        whole = {"total": rolled.totals[0], "totals": rolled.totals, "thrown": thrown}
        print(json.dumps(whole | {"reading": rolled.reading, "notes": rolled.notes}))
    else:
        print(f"Read as {rolled.reading}.")
        for each in rolled.handfuls:
            print(f"  {each.label}: {each.spelt}")
        print(f"Total: {rolled.verdict}", flush=True)
    for note in rolled.notes:
        print(note, file=sys.stderr)
    return 0
