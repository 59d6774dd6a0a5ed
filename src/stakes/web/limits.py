"""Rate limits, by seat or by table: through a tunnel, every address is the same."""

import time
from collections.abc import Hashable
from typing import NamedTuple

from stakes.core.refusal import Busy

_MOST_KEPT = 20_000


class Rate(NamedTuple):
    what: str
    burst: int
    a_second: float


MOVES = Rate("moves", 120, 10)
LOOKS = Rate("requests", 600, 50)
DOWNLOADS = Rate("downloads and searches", 30, 0.5)
RECAPS = Rate("recaps", 60, 1)
UPLOADS = Rate("pictures", 200, 0.5)
TRIALS = Rate("trial notices", 5, 1 / 60)
ARRIVALS = Rate("people arriving at this table", 64, 0.5)
OPENINGS = Rate("new tables", 200, 1)


class Limits:
    def __init__(self, enforced: bool) -> None:
        self._enforced = enforced
        self._full_at: dict[tuple[Rate, Hashable], float] = {}
        """When each allowance will have grown back."""

    def spend(self, rate: Rate, who: Hashable, cost: float = 1) -> None:
        if not self._enforced:
            return
        now = time.monotonic()
        full_at = max(now, self._full_at.get((rate, who), now)) + cost / rate.a_second
        if (wait := full_at - now - rate.burst / rate.a_second) > 0:
            raise Busy(
                f"Too many {rate.what} at once. Wait a little, and try again.", "rate_limit", wait
            )
        if len(self._full_at) > _MOST_KEPT:
            self._full_at = {key: at for key, at in self._full_at.items() if at > now}
        self._full_at[rate, who] = full_at
