"""Runs one script on several versions of Stakes."""

import os
import subprocess
import sys


def rates(script, sources, *arguments):
    """Return the number that each prints. All share one core, so a busy spell falls on all."""
    command = sys.executable, "-c", f"import os; os.sched_setaffinity(0, {{0}})\n{script}"
    running = [
        subprocess.Popen(
            [*command, *arguments], env=os.environ | {"PYTHONPATH": source}, stdout=subprocess.PIPE
        )
        for source in sources
    ]
    return [float(process.communicate()[0]) for process in running]
