"""Empties the outbox, beside the tables and never in their way."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from stakes.core.refusal import Busy, Refusal
from stakes.notices.sending import Letter, Message, Receipt, send
from stakes.notices.services import Services
from stakes.notices.wording import harmless
from stakes.rates import Limits
from stakes.store import outbox
from stakes.store.database import Database, Statement, StoreError
from stakes.store.outbox import Bundle, Target
from stakes.store.writer import Writer

logger = logging.getLogger("stakes")

_RETRY_SECONDS = (5, 30, 120, 600, 3_600, 4 * 3_600, 12 * 3_600)
"""Seconds before each further try, where the service names none."""
_LONGEST_WAIT = 24 * 3_600
_TOO_MANY_REQUESTS = 429
_HOURLY_RETRY = _RETRY_SECONDS.index(3_600)
_POLL_SECONDS = 30
"""The longest wait without a look at the clock: timers stand still while a laptop sleeps."""
_MOST_LINES = 5
_MOST_AT_ONCE = 32
_UNKNOWN_ADDRESS = (401, 403, 404, 410, 550)
GaveUp = Callable[[Target, str, str], None]
"""A callback for a target that is given up. It takes the target, its address and the reason."""


class Courier:
    """The sender of stored notices. Each target has its own task, so no failure touches another."""

    def __init__(
        self, database: Database, writer: Writer, services: Services, url: Callable[[], str]
    ) -> None:
        self.services = services
        self.posted = asyncio.Event()
        self._database, self._writer, self._url = database, writer, url
        self._sending: dict[Target, asyncio.Task[None]] = {}
        self._allowances = Limits(enforced=True)

    async def run(self, gave_up: GaveUp) -> None:
        async with asyncio.TaskGroup() as deliveries:
            while True:
                self.posted.clear()
                wait: float = _POLL_SECONDS
                with suppress(StoreError):
                    wait = await self._start_due(deliveries, gave_up)
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(wait, _POLL_SECONDS)):
                        await self.posted.wait()

    async def trial(self, address: str, table: str, name: str) -> str:
        """Send a trial notice now. Return why it failed, or "" if it was sent."""
        lines, link = ["This is a trial: notices will reach you here."], f"{self._url()}/t/{table}"
        message = self.services.message(address, harmless(name), lines, link)
        if self._wait_for_allowance(address):
            return _failure_in_words(Receipt(status=_TOO_MANY_REQUESTS))
        receipt = await send(message)
        return "" if receipt.sent else _failure_in_words(receipt)

    async def _start_due(self, deliveries: asyncio.TaskGroup, gave_up: GaveUp) -> float:
        """Start the deliveries that are due, the oldest first.

        Return the seconds until the next.
        """
        self._sending = {target: task for target, task in self._sending.items() if not task.done()}
        soonest: float = _POLL_SECONDS
        for bundle in await asyncio.to_thread(outbox.bundles, self._database):
            if bundle.target in self._sending or len(self._sending) >= _MOST_AT_ONCE:
                continue
            wait = bundle.not_before - time.time()
            if wait <= 0:
                wait = self._wait_for_allowance(bundle.address)
            if wait > 0:
                soonest = min(soonest, wait)
            else:
                task = self._sending[bundle.target] = deliveries.create_task(
                    self._deliver(bundle, gave_up)
                )
                task.add_done_callback(lambda _: self.posted.set())
        return soonest

    def _wait_for_allowance(self, address: str) -> float:
        """Spend one message of the service's rate limit, or return the seconds to wait for one."""
        try:
            if rate := self.services.resolve(address)[0].rate:
                self._allowances.spend(rate, None)
        except Refusal as refusal:
            return refusal.seconds if isinstance(refusal, Busy) else 0
        return 0

    async def _deliver(self, bundle: Bundle, gave_up: GaveUp) -> None:
        target, address = bundle.target, bundle.address
        receipt, trouble = await self._attempt(bundle)
        if receipt.sent:
            pause = self.services.gap_seconds(address)
            changes = [
                target.clear_sql(bundle.last),
                target.mark_sql(address, 0, time.time() + pause),
            ]
        elif trouble and target.is_a_device:  # its page subscribes again when next opened
            changes = [target.drop_sql(address)]
        elif trouble:
            changes = [target.clear_sql(bundle.last), target.mark_sql(address, 0, 0, trouble)]
        else:
            wait = min(max(1, receipt.retry_after or _RETRY_SECONDS[bundle.tries]), _LONGEST_WAIT)
            tries = bundle.tries + 1
            if receipt.status == _TOO_MANY_REQUESTS:  # a daily quota comes back, so never give up
                tries = min(tries, _HOURLY_RETRY)
            changes = [target.mark_sql(address, tries, time.time() + wait)]
        await self._record(changes)
        if trouble:
            logger.warning("Gave up on a target for notices at table %s. %s", target.table, trouble)
            gave_up(target, address, trouble)

    async def _attempt(self, bundle: Bundle) -> tuple[Receipt, str]:
        """Return what came of sending, and if the target must be given up, why."""
        try:
            receipt = await send(await self._message(bundle))
        except StoreError:
            return Receipt(retry_after=_POLL_SECONDS, status=_TOO_MANY_REQUESTS), ""
        except Refusal as refusal:  # the operator has changed what is allowed
            return Receipt(), refusal.detail
        except Exception as error:  # whatever a library makes of one address stays with it
            logger.warning("A notice could not be sent: %s", type(error).__name__)
            receipt = Receipt()
        is_hopeless = not receipt.sent and (receipt.final or bundle.tries >= len(_RETRY_SECONDS))
        return receipt, _failure_in_words(receipt) if is_hopeless else ""

    async def _record(self, changes: list[Statement]) -> None:
        """Store these changes, retrying while the disk is full.

        Otherwise the notice would be sent again and again.
        """
        while True:
            with suppress(StoreError):
                return await self._writer.write(*changes)
            await asyncio.sleep(_POLL_SECONDS)

    async def _message(self, bundle: Bundle) -> Message | Letter:
        notices = await asyncio.to_thread(outbox.latest, self._database, bundle, _MOST_LINES + 1)
        lines = [text for text, _ in notices]
        if len(lines) > _MOST_LINES:
            lines[0] = "…"
        entry = next((f"/entry/{link}" for _, link in notices if link), "")
        link = f"{self._url()}/t/{bundle.target.table}{entry}"
        return self.services.message(bundle.address, harmless(bundle.table_name), lines, link)


def _failure_in_words(receipt: Receipt) -> str:
    if receipt.status is None:
        return "The service could not be reached, or would not take it."
    if receipt.status == _TOO_MANY_REQUESTS:
        return "The service will take no more from this server for now (429)."
    verdict = (
        "does not know that address" if receipt.status in _UNKNOWN_ADDRESS else "turned it down"
    )
    failure = f"The service {verdict} ({receipt.status})."
    if receipt.status == 400:
        return f"{failure} A Discord forum’s webhook needs ?thread_id= and a post’s id."
    return failure
