"""Rate limits: an allowance that can be spent in a burst, and grows back."""

import time
from collections.abc import Hashable
from typing import NamedTuple

from stakes.core.refusal import Busy

_MOST_TRACKED = 20_000


class Rate(NamedTuple):
    what: str
    burst: int
    per_second: float


class Limits:
    def __init__(self, enforced: bool) -> None:
        self._enforced = enforced
        self._full_at: dict[tuple[Rate, Hashable], float] = {}
        """When each allowance will have grown back."""

    def spend(self, rate: Rate, who: Hashable, cost: float = 1) -> None:
        if not self._enforced:
            return
        now = time.monotonic()
        full_at = max(now, self._full_at.get((rate, who), now)) + cost / rate.per_second
        if (wait := full_at - now - rate.burst / rate.per_second) > 0:
            raise Busy(
                f"Too many {rate.what} at once. Wait a little, and try again.", "rate_limit", wait
            )
        if len(self._full_at) > _MOST_TRACKED:
            self._full_at = {key: at for key, at in self._full_at.items() if at > now}
        self._full_at[rate, who] = full_at
