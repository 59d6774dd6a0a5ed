"""`stakes roll`."""

import json
import sys
from random import Random, SystemRandom

from stakes.cli import expression
from stakes.cli.parser import Parser
from stakes.dice.typed_rolls import roll


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("--seed", type=int, help="roll the same dice each time")
    text, flags = expression.parse(parser, words)
    rolled = roll(text, SystemRandom() if flags.seed is None else Random(flags.seed), flags.depth)
    if flags.json:
        thrown = [
            {"label": handful.label, "dice": [die._asdict() for die in handful.dice]}
            for handful in rolled.handfuls
        ]
        outcome = None if rolled.totals else rolled.verdicts[0]
        numbers = {"total": outcome or rolled.totals[0], "totals": rolled.totals, "thrown": thrown}
        wording = {"outcome": outcome, "label": rolled.label, "reading": rolled.reading}
        print(json.dumps({**numbers, **wording, "notes": rolled.notes}))
    else:
        print(f"Read as {rolled.reading}.")
        for handful in rolled.handfuls:
            print(f"  {handful.label}: {handful.spelt}")
        heading = rolled.label or ("Total" if rolled.totals else "Outcome")
        print(f"{heading}: {rolled.verdict}", flush=True)
    for note in rolled.notes:
        print(note, file=sys.stderr)
    return 0
