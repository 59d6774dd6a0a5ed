"""When the server looks for garbage. To look through all of its memory holds up every table."""

import asyncio
import gc
import sys
import time

_EVERY_SECONDS = 5
_QUIET_SHARE = 0.02
"""The share of a core below which nobody is likely to notice a pause."""
_SOME_BLOCKS, _MANY_BLOCKS = 100_000, 2_000_000
"""Growth, in Python's blocks of memory, which come to about 100 bytes each."""
_NEVER = 2**30


def collect_only_the_young() -> None:
    """Few old objects are in cycles. A table must be in none, or it would outstay its room."""
    gc.freeze()  # all that is loaded by now stays, so collections need not look at it
    gc.set_threshold(500, 0, _NEVER)  # often, which keeps each pause short


async def collect_the_old() -> None:
    """Collect all garbage at a quiet moment, or else once memory has doubled. It runs for ever."""
    least = sys.getallocatedblocks()
    while True:
        used = time.process_time()
        await asyncio.sleep(_EVERY_SECONDS)
        is_quiet = time.process_time() - used < _QUIET_SHARE * _EVERY_SECONDS
        least = min(least, blocks := sys.getallocatedblocks())
        if blocks - least > (_SOME_BLOCKS if is_quiet else max(least, _MANY_BLOCKS)):
            gc.collect()
            least = sys.getallocatedblocks()
