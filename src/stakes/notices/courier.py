"""Empties the outbox, beside the tables and never in their way."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from stakes.core.refusal import Refusal
from stakes.notices.sending import Message, Receipt, send
from stakes.notices.services import Services
from stakes.notices.wording import harmless
from stakes.store import outbox
from stakes.store.database import Database
from stakes.store.outbox import Bundle, Target
from stakes.store.writer import Writer

logger = logging.getLogger("stakes")

_WAITS = (5, 30, 120, 600, 3_600, 4 * 3_600, 12 * 3_600)
"""Seconds before each further try, where the service names none."""
_LONGEST_WAIT = 24 * 3_600
_TOO_MANY, _HOURLY = 429, _WAITS.index(3_600)
_GLANCE = 30
"""The longest wait without a look at the clock: timers stand still while a laptop sleeps."""
_MOST_LINES = 5
_AT_ONCE = 8
_GONE = (401, 403, 404, 410, 550)


class Courier:
    def __init__(self, database: Database, writer: Writer, services: Services, url: str) -> None:
        self.services = services
        self.posted = asyncio.Event()
        self._database, self._writer, self._url = database, writer, url

    async def run(self, gave_up: Callable[[Target, str, str], None]) -> None:
        """`gave_up` is told a target, its address and the reason."""
        while True:
            self.posted.clear()
            try:
                wait = await self._round(gave_up)
            except Exception as error:  # whatever it is, later notices must still go
                logger.warning("Notices cannot be sent just now: %r", error)
                wait = _WAITS[1]
            with suppress(TimeoutError):
                await asyncio.wait_for(self.posted.wait(), wait and min(wait, _GLANCE))

    async def trial(self, address: str, table: str, name: str) -> str:
        """Send one now. Return why it failed, or nothing."""
        lines, link = ["This is a trial: notices will reach you here."], f"{self._url}/t/{table}"
        receipt = await send(self.services.message(address, harmless(name), lines, link))
        return "" if receipt.sent else _trouble(receipt)

    async def _round(self, gave_up: Callable[[Target, str, str], None]) -> float | None:
        """Send what is due, and say how long until more is."""
        waiting = await asyncio.to_thread(outbox.bundles, self._database)
        due = [each for each in waiting if each.not_before <= time.time()][:_AT_ONCE]
        if not due:
            return waiting[0].not_before - time.time() if waiting else None
        messages, troubles = {}, {}
        for bundle in due:
            try:
                messages[bundle] = await self._message(bundle)
            except Refusal as refusal:  # the operator has changed what is allowed
                troubles[bundle] = refusal.detail
        receipts = await asyncio.gather(*map(send, messages.values()))
        for bundle, receipt in zip(messages, receipts, strict=True):
            target, now = bundle.target, time.time()
            if receipt.sent:
                between = self.services.resolve(bundle.address)[0].between
                rest = target.mark(bundle.address, 0, now + between)
                await self._writer.write(target.clear(bundle.last), rest)
            elif receipt.final or bundle.tries >= len(_WAITS):
                troubles[bundle] = _trouble(receipt)
            else:
                wait = min(max(1, receipt.retry_after or _WAITS[bundle.tries]), _LONGEST_WAIT)
                tries = bundle.tries + 1
                if receipt.status == _TOO_MANY:  # a daily quota outlasts any tries, but comes back
                    tries = min(tries, _HOURLY)
                await self._writer.write(target.mark(bundle.address, tries, now + wait))
        for bundle, trouble in troubles.items():
            target = bundle.target
            await self._writer.write(
                target.clear(bundle.last), target.mark(bundle.address, 0, 0, trouble)
            )
            logger.warning("Gave up on a target for notices at table %s. %s", target.table, trouble)
            gave_up(target, bundle.address, trouble)
        return 0

    async def _message(self, bundle: Bundle) -> Message:
        notices = await asyncio.to_thread(outbox.latest, self._database, bundle, _MOST_LINES + 1)
        lines = [text for text, _ in notices]
        if len(lines) > _MOST_LINES:
            lines[0] = "…"
        entry = next((f"/entry/{link}" for _, link in notices if link), "")
        link = f"{self._url}/t/{bundle.target.table}{entry}"
        return self.services.message(bundle.address, harmless(bundle.table_name), lines, link)


def _trouble(receipt: Receipt) -> str:
    if receipt.status is None:
        return "The service could not be reached, or would not take it."
    if receipt.status == _TOO_MANY:
        return "The service will take no more from this server for now (429)."
    known = "does not know that address" if receipt.status in _GONE else "turned it down"
    forum = " A Discord forum’s webhook needs ?thread_id= and a post’s id." * (
        receipt.status == 400
    )
    return f"The service {known} ({receipt.status}).{forum}"
