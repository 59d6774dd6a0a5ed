"""`stakes playtest starflower` from start to exit: scenes a second, and its peak memory."""

import json
import os
import statistics
import subprocess
import sys
import time

from harness.racing import rates
from harness.server import FIRST_RELEASE, RELEASE, source_of

SESSIONS = 20_000
RUNS = 5
RATE = """
import time
from importlib.metadata import entry_points
game = entry_points(group="stakes.games")["starflower"].load()()
game.playtest().tally(game, game.start.rules, range(20))
began = time.process_time()
scenes = game.playtest().tally(game, game.start.rules, range(3_000))["scenes"]
print(scenes / (time.process_time() - began))
"""


def playtest(sessions, jobs):
    command = f"-m stakes playtest starflower --json --sessions {sessions} --jobs {jobs}".split()
    began = time.perf_counter()
    playing = subprocess.Popen(
        [sys.executable, *command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with playing.stdout as output:
        report = json.load(output)
    *_, usage = os.wait4(playing.pid, 0)
    return report["scenes"] / (time.perf_counter() - began), usage.ru_maxrss / 1024, report


if __name__ == "__main__":
    with source_of(RELEASE) as latest, source_of(FIRST_RELEASE) as first:
        measured = [rates(RATE, ("", latest, first)) for _ in range(RUNS)]
    for place, name in enumerate(("now", RELEASE, FIRST_RELEASE)):
        rate = statistics.median(run[place] for run in measured)
        ratio = statistics.median(run[place] / run[-1] for run in measured)
        print(f"{name}: {rate:,.0f} scenes a CPU second, {ratio:.2f} times the first release's")
    # In turn, so that a busy spell on the machine falls on both.
    runs = [[playtest(SESSIONS, jobs) for jobs in (1, 2)] for _ in range(RUNS)]
    assert all(single[2] == dual[2] for single, dual in runs), "the figures depend on the cores"
    for jobs, results in enumerate(zip(*runs, strict=True), 1):
        low, *_, high = speeds = sorted(rate for rate, _, _ in results)
        print(
            f"{jobs} cores: {statistics.median(speeds):,.0f} a second ({low:,.0f} to {high:,.0f})"
        )
    speedup = statistics.median(dual[0] / single[0] for single, dual in runs)
    print(f"two against one: {speedup:.2f} times")
    print(f"memory at {SESSIONS // 10:,} sessions: {playtest(SESSIONS // 10, 1)[1]:.1f} MB")
    print(f"memory at {SESSIONS:,} sessions: {runs[0][0][1]:.1f} MB")
