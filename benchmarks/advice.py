"""The lab's searches with their usual settings, from start to exit, and Personae's fights."""

import shlex
import statistics
import subprocess
import sys
import time

RUNS = 3
FIGHTS = 5_000
SEARCHES = (
    "exploits starflower --bots fair --compels 0",
    "exploits starflower",
    "exploits sealed",
    "tune starflower --bots fair --want 'forced<3%'",
    "tune personae --want 'rounds<6' --want '80%<wins<95%'",
    "personae balance --party Pike Tam --foes 'Bridge guard' --win 70%",
    "personae builds",
)


def seconds(line):
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        command = [sys.executable, "-m", "stakes", *shlex.split(line)]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


if __name__ == "__main__":
    rate = FIGHTS / seconds(f"playtest personae --sessions {FIGHTS} --jobs 1")
    print(f"Personae fights a second on one core: {rate:,.0f}")
    for line in SEARCHES:
        print(f"stakes {line}: {seconds(line):.1f} s", flush=True)
