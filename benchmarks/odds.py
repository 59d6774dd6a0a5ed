"""Exact odds beside icepool and dyce: CPU time without imports, each run in a fresh process.

Where a rival can do a job in several ways, each is tried and the fastest counts.
"""

import compileall
import hashlib
import json
import statistics
import subprocess
import sys
import time
import warnings
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path

PATIENCE = 30  # seconds
RUNS = 11
GRID = [(mine, theirs) for mine in range(1, 11) for theirs in range(1, 11)]
JOBS = ("grid", "12 against 12", "100d100", "100d20kh50", "50d10kh10", "20d10!!kh3")
JOBS += ("{3d12+4d10+5d8+6d6}kh3",)


BLADES = "pool = {}d6; if(count(pool, 6) >= 2, 3, (highest(pool) = 6) + (highest(pool) >= 4))"
IRONSWORN = "action = {}d6 + 2; risk = {}d10; (action > highest(risk)) + (action > lowest(risk))"
MATCHES = "pool = {}d10; matches(pool)"
RISK = (
    "attack = {}d6; guard = {}d6; "
    "(highest(attack) > highest(guard)) + (highest(attack, 2) > highest(guard, 2))"
)
CANCEL = "left = cancel({}d6, {}d6); max(1, highest(left)) + max(0, count(left, 6) - 1)"
MECHANICS = {
    f"{kind}, {' and '.join(map(str, sizes))} dice": (kind, text.format(*sizes), sizes)
    for kind, text, both in (
        ("Blades", BLADES, [(3,), (20,)]),
        ("Ironsworn", IRONSWORN, [(1, 2), (3, 8)]),
        ("matches", MATCHES, [(5,), (20,)]),
        ("Risk", RISK, [(3, 2), (12, 10)]),
        ("cancelling", CANCEL, [(3, 2), (10, 8)]),
    )
    for sizes in both
}


def mechanics_with_icepool():
    import icepool
    from icepool import d6, d10, multiset_function

    def blades(size):
        def read(best, second):
            return 3 if second == 6 else (best == 6) + (best >= 4)

        return d6.pool(size).highest(2).expand().map(lambda two: read(two[1], two[0]))

    def ironsworn(action_dice, risk_dice):
        ends = d10.pool(risk_dice)[[1, *[0] * (risk_dice - 2), 1]].expand()
        return icepool.map(
            lambda action, two: (action > two[0]) + (action > two[1]), action_dice @ d6 + 2, ends
        )

    def risk(attack, guard):
        return d6.pool(attack).highest(2).sort_pair(">", d6.pool(guard).highest(2)).size()

    def risk_by_faces(attack, guard):
        tops = (d6.pool(size).highest(2).expand() for size in (attack, guard))
        return icepool.map(
            lambda mine, theirs: (mine[0] > theirs[0]) + (mine[1] > theirs[1]), *tops
        )

    @multiset_function
    def uncancelled(action, danger):
        left = action - danger
        return left.highest(1).sum(), left.keep_outcomes([6]).size()

    def cancelling(action, danger):
        left = uncancelled(d6.pool(action), d6.pool(danger))
        return left.map(lambda best, sixes: max(1, best) + max(0, sixes - 1))

    ways = {
        "Blades": [blades],
        "Ironsworn": [ironsworn],
        "matches": [lambda size: d10.pool(size).largest_count()],
        "Risk": [risk, risk_by_faces],
        "cancelling": [cancelling],
    }
    return {
        job: [partial(way, *sizes) for way in ways[kind]]
        for job, (kind, _, sizes) in MECHANICS.items()
    }


def ours():
    from stakes import odds
    from stakes.games.personae.house_rules import Rules
    from stakes.games.personae.odds.chances import successes

    def weights(expression):
        return odds(expression, depth=5).weights

    texts = {job: job for job in JOBS} | {job: text for job, (_, text, _) in MECHANICS.items()}
    return {job: [partial(weights, text)] for job, text in texts.items()} | {
        "grid": [lambda: successes(GRID, 0, Rules())],
        "12 against 12": [lambda: successes([(12, 12)], 0, Rules())],
    }


def with_icepool():
    from icepool import MultisetEvaluator, Order, Pool, UnsupportedOrder, d, d6, d8, d10, d12, d20

    class Descending(MultisetEvaluator):
        """An evaluator that keeps its cache from one matchup to the next."""

        def initial_state(self, order, *_):
            if order != Order.Descending:
                raise UnsupportedOrder
            return 0

        def next_state(self, state, order, outcome, mine, theirs):
            return state or (mine > theirs) - (mine < theirs)

    class Ascending(MultisetEvaluator):
        def initial_state(self, order, *_):
            if order != Order.Ascending:
                raise UnsupportedOrder
            return 0

        def next_state(self, state, order, outcome, mine, theirs):
            return (mine > theirs) - (mine < theirs) or state

    def matchups(compare, pools):
        return {
            (mine, theirs): compare(d10.pool(mine), d10.pool(theirs)).probability(1)
            for mine, theirs in pools
        }

    ways = (lambda mine, theirs: mine.leximax(">", theirs), Descending(), Ascending())
    return mechanics_with_icepool() | {
        "grid": [partial(matchups, way, GRID) for way in ways],
        "12 against 12": [partial(matchups, way, [(12, 12)]) for way in ways],
        "100d100": [lambda: 100 @ d(100)],
        "100d20kh50": [lambda: d20.highest(100, 50)],
        "50d10kh10": [lambda: d10.highest(50, 10)],
        "20d10!!kh3": [lambda: d10.explode(depth=5).highest(20, 3)],
        "{3d12+4d10+5d8+6d6}kh3": [lambda: Pool({d12: 3, d10: 4, d8: 5, d6: 6}).highest(3).sum()],
    }


def with_dyce():
    from dyce import H, P
    from dyce.evaluation import explode_n
    from dyce.p import survey_outcome_order_descending

    warnings.simplefilter("ignore")

    def step(state, outcome, count):
        """Return the next state: a verdict, or the actor's dice at a face.

        Odd outcomes are the actor's.
        """
        if isinstance(state, bool):
            return state
        if state is None:
            return (outcome, count) if outcome % 2 else False
        face, mine = state
        return outcome != face - 1 or mine > count or (None if mine == count else False)

    def matchups(pools):
        mine, theirs = H(10) * 2 + 1, H(10) * 2
        chances = {}
        for my_dice, their_dice in pools:
            pool = P(my_dice @ P(mine), their_dice @ P(theirs))
            wins = pool.survey(accumulate=step, order=survey_outcome_order_descending, settle=bool)
            chances[my_dice, their_dice] = Fraction(wins[True], wins.total)
        return chances

    def highest(pool, keep):
        return pool.at(slice(-keep, None))

    return {
        "grid": [partial(matchups, GRID)],
        "12 against 12": [partial(matchups, [(12, 12)])],
        "100d100": [lambda: 100 @ H(100)],
        "100d20kh50": [lambda: highest(100 @ P(20), 50)],
        "50d10kh10": [lambda: highest(50 @ P(10), 10)],
        "20d10!!kh3": [lambda: highest(20 @ P(explode_n(H(10), n=5, min_path_probability=0)), 3)],
        "{3d12+4d10+5d8+6d6}kh3": [lambda: highest(P(3 @ P(12), 4 @ P(10), 5 @ P(8), 6 @ P(6)), 3)],
    }


def at_the_table():
    from stakes import Table
    from stakes.games.personae.house_rules import Rules
    from stakes.games.personae.odds.duel import duel
    from stakes.games.personae.sheets import ready_made
    from stakes.games.starflower import Starflower
    from stakes.games.starflower.bots.studies import Solve

    attack = {"actor": "Brannoch", "kind": "attack", "what": "swings", "skill": "Halberd"}

    def preview(against, **rules):
        table = Table("personae", "GM", "Red", rules=rules)
        table.move("GM", "quick_start")
        table.move("GM", "show", name="Bridge guard")
        table.move("Red", "pick", name="Brannoch")
        table.move("Red", "challenge", **attack, against="Bridge guard")  # warms all but the odds
        table.move("GM", "undo")
        return lambda: table.preview("Red", "challenge", **attack, against=against)["lines"][1]

    brannoch, *_, quill = ready_made.CHARACTERS
    return {
        "table odds, a known sheet": [preview("Bridge guard")],
        "table odds, four unknown opponents": [preview("Tollkeeper Grue")],
        "table odds, eight difficulties": [preview([])],
        "table odds, eight difficulties, ties=actor": [preview([], ties="actor")],
        "table odds, a known sheet, read=best_two": [preview("Bridge guard", read="best_two")],
        "table odds, eight difficulties, read=best_two": [preview([], read="best_two")],
        "a duel of starting characters": [
            partial(duel, brannoch, ready_made.CHARACTERS[2], Rules())
        ],
        "the Starflower solver, 40 scenes": [partial(Solve().run, Starflower.start.rules)],
        "a duel with a superior reroll": [partial(duel, brannoch, quill, Rules())],
    }


CALCULATORS = {"stakes": ours, "icepool": with_icepool, "dyce": with_dyce, "table": at_the_table}


def once(calculator, job, way):
    work = CALCULATORS[calculator]()[job][int(way)]
    began = time.process_time()
    result = work()
    seconds = time.process_time() - began
    if calculator != "table":
        total = 1 if job in ("grid", "12 against 12") else sum(result.values())
        result = sorted((key, Fraction(value) / total) for key, value in result.items() if value)
    print(json.dumps([seconds, hashlib.sha256(repr(result).encode()).hexdigest()]))


def measure(job, *calculators):
    """Return each calculator's median seconds by its fastest way, or 0 if none finishes."""
    runs = {(name, way): [] for name in calculators for way in range(len(CALCULATORS[name]()[job]))}
    going = list(runs)
    for _ in range(RUNS):  # in turn, so that a busy spell on the machine falls on all alike
        for name, way in going:
            command = [sys.executable, __file__, name, job, str(way)]
            with suppress(subprocess.TimeoutExpired):
                runs[name, way].append(
                    json.loads(subprocess.check_output(command, timeout=PATIENCE))
                )
        going = [way for way in going if 0 < sum(seconds for seconds, _ in runs[way]) < 2]
    digests = {digest for results in runs.values() for _, digest in results}
    assert len(digests) == 1 or not calculators[1:], f"the fractions differ for {job}"
    medians = {
        way: statistics.median(seconds for seconds, _ in results)
        for way, results in runs.items()
        if results
    }
    return [
        min((seconds for (name, _), seconds in medians.items() if name == wanted), default=0)
        for wanted in calculators
    ]


def whole_commands(*commands):
    def seconds(command):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - began

    runs = [list(map(seconds, commands)) for _ in range(2 * RUNS)]
    return map(statistics.median, zip(*runs, strict=True))


def as_milliseconds(seconds):
    return f"{seconds * 1000:,.2f} ms" if seconds else f"over {PATIENCE} s"


def main():
    # Compile as installing would, since the rivals are compiled already.
    compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)
    everything = "--mechanics" not in sys.argv
    print("| work | Stakes | icepool | dyce | times faster |\n|---|---|---|---|---|")
    for job in (*JOBS, *MECHANICS) if everything else MECHANICS:
        others = ("icepool", "dyce") if job in JOBS else ("icepool",)
        mine, *rivals = measure(job, "stakes", *others)
        faster = min(filter(None, rivals)) / mine
        no_dyce = [] if job in JOBS else [""]
        cells = [job, *map(as_milliseconds, (mine, *rivals)), *no_dyce, f"{faster:,.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)
    for job in at_the_table() if everything else ():
        print(f"{job}: {as_milliseconds(*measure(job, 'table'))}")
    stakes, rival = whole_commands(
        [Path(sys.executable).with_name("stakes"), "odds", "3d6"],
        [sys.executable, "-c", "import icepool; print(3 @ icepool.d6)"],
    )
    print(f"stakes odds 3d6: {stakes * 1000:.0f} ms; an icepool one-liner: {rival * 1000:.0f} ms")


if __name__ == "__main__":
    if sys.argv[2:]:
        once(*sys.argv[1:])
    else:
        main()
