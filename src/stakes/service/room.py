"""One table in memory, kept in step with the disk.

Its work is done one piece at a time. A seat can be removed or lose its role while a request waits,
so each piece takes a token or an invitation, and checks it only when its turn comes.

Work that can be long is done in a thread while the table holds still, so only this table waits.
"""

import asyncio
import hmac
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

from stakes.core.refusal import Forbidden, Refusal, Unknown
from stakes.core.seats import Seat, SeatId
from stakes.service.addresses import Addresses, Scope
from stakes.service.connections import Connections
from stakes.service.presenter import Presenter
from stakes.store import pictures, snapshots
from stakes.store.database import Statement, StoreError
from stakes.store.outbox import WHOLE_TABLE, Address, device_of
from stakes.store.tables import NoSuchTable, TableRecord
from stakes.store.tokens import FROM_OPERATOR, Changes, Holder, Tokens, digest
from stakes.store.writer import Writer
from stakes.table import automatic
from stakes.table.entry import Entry
from stakes.table.moves.naming import TableRenamed
from stakes.table.moves.seating.invitations import Guests
from stakes.table.moves.seating.returning import AdmissionTakenBack, Returned, return_asked
from stakes.table.pictures import PicturesDropped
from stakes.table.table import Table

P = ParamSpec("P")
T = TypeVar("T")
logger = logging.getLogger("stakes")

LINK_SECONDS = 24 * 3600
POLL_SECONDS = 5.0
"""The longest wait without a look at the clock: timers stand still while a laptop sleeps."""
_RETRY_SECONDS = 10


class OutOfPlay(StoreError):
    def __init__(self) -> None:
        super().__init__("busy", "The operator is working on this table. Try again soon.")


def _exclusive(
    method: Callable[Concatenate["Room", P], Awaitable[T]],
) -> Callable[Concatenate["Room", P], Awaitable[T]]:
    """Return the method, wrapped so that it waits for the room's other work to finish."""
    return lambda room, /, *args, **kwargs: room._run_exclusively(
        partial(method, room, *args, **kwargs)
    )


class Room:
    def __init__(
        self,
        record: TableRecord,
        table: Table[Any],
        tokens: Tokens,
        addresses: dict[SeatId, Address],
        writer: Writer,
        posted: asyncio.Event,
    ) -> None:
        self.id = record.id
        self.table = table
        self.tokens = tokens
        self.addresses = Addresses(record.id, addresses)
        self.connections = Connections()
        self.presenter = Presenter(table)
        self.used_at = time.monotonic()
        self._record, self._writer, self._posted = record, writer, posted
        self._closed_refusal: Callable[[], Refusal] | None = None
        self._marked_awake = False
        self._checked_at = 0.0
        """When it was last found that nothing was due."""
        self._lock = asyncio.Lock()
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_task: asyncio.Task[None] | None = None

    def seat_of(self, token: str) -> Seat:
        holder = self.tokens.holder(token)
        if holder is None or not holder.seated:
            detail = (
                "You have no seat at this table. To join, open its invitation, which its GM can "
                "send. If yours was removed or signed out, give the name you had to ask for it."
            )
            raise Unknown("no_seat", detail)
        return self.table.seats[holder.seat]

    def require_gm(self, token: str) -> None:
        if not self.seat_of(token).is_gm:
            raise Forbidden(f"Only the {self.table.game.gm_title} can do that.")

    def notices_of(self, token: str, scope: Scope) -> SeatId:
        """Return the owner of the address for notices that this token means."""
        seat = self.seat_of(token)
        if scope == "table" and not seat.is_gm:
            raise Forbidden("Only the GM can set up notices for the whole table.")
        return {"device": device_of(digest(token)), "seat": seat.id, "table": WHOLE_TABLE}[scope]

    def invite(self, guests: Guests = "players") -> str:
        invitation = getattr(self.table.log.knowledge.public.arrangements, guests)
        message = f"{guests} {invitation.version}".encode()
        return hmac.new(self._record.secret.encode(), message, "sha256").hexdigest()[:20]

    def invited(self, invite: str) -> Guests:
        kinds: tuple[Guests, ...] = get_args(Guests)
        for guests in kinds:
            if hmac.compare_digest(digest(invite), digest(self.invite(guests))):
                return guests
        raise Forbidden(
            "That invitation is old, or not for this table. Ask for a new link.", "invite"
        )

    @_exclusive
    async def open(self, opening: Entry[Any]) -> str:
        return await self._commit_new_seat(opening, self._record.insert_sql())

    @_exclusive
    async def join(self, name: str, invite: str) -> str:
        return await self._commit_new_seat(self.table.join(name, self.invited(invite)))

    @_exclusive
    async def ask_to_return(self, name: str, invite: str) -> tuple[str, str]:
        """Return a token that works once the GM agrees, and the code that the GM must be told."""
        self.invited(invite)
        asked = return_asked(self.table.log.knowledge.truth, name, self.table.random)
        token, changes = self.tokens.issue(Holder(asked.seat, asked.code))
        await self._commit(self.table.entry([asked], None), changes)
        return token, asked.code

    @_exclusive
    async def private_link(self, token: str | None) -> tuple[Seat, str]:
        """Return a seat, and the secret of a link to it.

        With no token, the operator restores the GM's.
        """
        seat = self.table.log.knowledge.public.gm if token is None else self.seat_of(token)
        maker = (token and self.tokens.holder(token)) or Holder(seat.id, FROM_OPERATOR)
        secret, changes = self.tokens.issue(maker._replace(expires=time.time() + LINK_SECONDS))
        await self._commit(None, changes)
        return seat, secret

    @_exclusive
    async def home_screen_link(self, token: str) -> str:
        """Return the secret of a private link that carries this seat into a Home Screen app."""
        self.seat_of(token)
        secret, changes = self.tokens.issue_for_today(token, time.time(), LINK_SECONDS)
        if changes:
            await self._commit(None, changes)
        return secret

    @_exclusive
    async def follow_link(self, secret: str) -> str:
        holder = self.tokens.holder(secret)
        if holder is None or (holder.expires or 0) < time.time():
            raise Forbidden("That link is used up or out of date. Ask for a new one.", "link")
        token, changes = self.tokens.issue(holder._replace(code=None, expires=None))
        entry = self.table.entry([Returned(holder.seat, None)], None) if holder.code else None
        await self._commit(entry, {**changes, digest(secret): None})
        return token

    @_exclusive
    async def sign_out_others(self, token: str) -> int:
        """Revoke the seat's other tokens and its private link. Return how many there were.

        Its notices stop too, since they may go to one of those devices.
        """
        seat, others = self.seat_of(token).id, self.tokens.others(token)
        if others and self.is_newly_admitted(token):
            detail = (
                "This device was let in less than a day ago, so it cannot sign out the others yet. "
                "If one is lost, ask the GM to remove your seat and then let you back in."
            )
            raise Refusal("too_soon", detail)
        if others:
            await self._commit(None, dict.fromkeys(others), silenced=[seat])
        return len(others)

    def is_newly_admitted(self, token: str) -> bool:
        return (holder := self.tokens.holder(token)) is not None and holder.is_new(time.time())

    @_exclusive
    async def move(self, token: str, body: object, key: str = "", large: bool = False) -> None:
        decide = partial(self.table.move, self.seat_of(token).id, body, key)
        if entry := await self._decide(decide, large or self.table.is_slow(body)):
            shut_out = [
                event.seat for event in entry.events if isinstance(event, AdmissionTakenBack)
            ]
            await self._commit(entry, self.tokens.changes_for(entry), silenced=shut_out)
            if self._alarm:  # with none, nothing can be due
                await self._make_automatic_moves()

    @_exclusive
    async def add_picture(self, token: str, picture: str, data: bytes, name: str) -> None:
        add = partial(self.table.add_picture, self.seat_of(token), picture, len(data), name)
        if entry := await asyncio.to_thread(add):
            dropped = (event for event in entry.events if isinstance(event, PicturesDropped))
            deletions = [
                pictures.delete_sql(self.id, old) for drop in dropped for old in drop.pictures
            ]
            await self._commit(entry, {}, *deletions, pictures.insert_sql(self.id, picture, data))

    @_exclusive
    async def send_notices_to(self, token: str, scope: Scope, address: str) -> None:
        owner = self.notices_of(token, scope)
        await self._writer.write(*self.addresses.set_sql(owner, address))
        self.addresses.pop(owner, None)
        if address:
            self.addresses[owner] = Address(address)
        self.connections.wake()

    async def view(self, seat: SeatId) -> bytes:
        if self.presenter.is_crowded:
            return await self.run_in_thread(partial(self.presenter.view, seat))
        return self.presenter.view(seat)

    async def read_in_thread(self, token: str, read: Callable[[Seat], T]) -> T:
        return await self.run_in_thread(lambda: read(self.seat_of(token)))

    async def run_in_thread(self, work: Callable[[], T]) -> T:
        return await self._run_exclusively(partial(asyncio.to_thread, work))

    @_exclusive
    async def delete(self, token: str) -> None:
        if not (self.seat_of(token) and self.table.is_practice):
            self.require_gm(token)
        await self._writer.write(self._record.hide_sql())
        self._shut()

    async def close(self) -> None:
        """Take no more moves, so that what is stored can be changed."""
        async with self._lock:
            self._shut(OutOfPlay)

    def _shut(self, refusal: Callable[[], Refusal] = NoSuchTable) -> None:
        self._closed_refusal = refusal
        self.connections.shut_out(lambda _: True)
        self.stop_alarm()

    def idle_since(self, moment: float) -> bool:
        return self.used_at < moment and not (self.connections.here or self._lock.locked())

    @_exclusive
    async def note_when_to_wake(self) -> None:
        self._marked_awake = False
        wake_at = automatic.wake_at(self.table, self._checked_at)
        await self._writer.write(self._record.wake_at_sql(wake_at))

    def set_alarm(self, soonest: float = 0.01) -> None:
        self.stop_alarm()
        if (at := automatic.wake_at(self.table, self._checked_at)) is not None:
            wait = min(max(0, at - time.time()), POLL_SECONDS) + soonest
            self._alarm = asyncio.get_running_loop().call_later(wait, self._on_alarm)

    def stop_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None

    def _on_alarm(self) -> None:
        async def wake() -> None:
            with suppress(NoSuchTable, OutOfPlay):
                await self._run_exclusively(self._make_automatic_moves)

        self._alarm_task = asyncio.create_task(wake())

    async def _make_automatic_moves(self) -> None:
        """Make the moves that are due with nobody asking. None can fail anyone's request."""
        try:
            while True:
                now = time.time()
                entry = await self._decide(partial(automatic.next_entry, self.table))
                if entry is None:
                    break
                await self._commit(entry, {})
            self._checked_at = now
            self.set_alarm()
        except StoreError:
            self.set_alarm(soonest=_RETRY_SECONDS)
        except Exception:
            logger.exception("Table %s could not make an automatic move", self.id)

    async def _decide(self, decide: Callable[[], T], slow: bool = False) -> T:
        slow = slow or self.table.game.is_slow(self.table.log.knowledge.truth)
        return await asyncio.to_thread(decide) if slow or self.presenter.is_crowded else decide()

    async def _run_exclusively(self, work: Callable[[], Awaitable[T]]) -> T:
        async def locked() -> T:
            async with self._lock:
                if self._closed_refusal:
                    raise self._closed_refusal()
                return await work()

        # A request that is dropped mid-write must still reach memory, as it will the disk.
        return await asyncio.shield(locked())

    async def _commit_new_seat(self, entry: Entry[Any], *first: Statement) -> str:
        assert entry.seat
        token, changes = self.tokens.issue(Holder(entry.seat))
        await self._commit(entry, changes, *first)
        return token

    async def _commit(
        self,
        entry: Entry[Any] | None,
        changes: Changes,
        *first: Statement,
        silenced: Sequence[SeatId] = (),
    ) -> None:
        """Store an entry and changes to tokens, and only then apply them and wake the connections.

        The seats that are `silenced` lose their addresses for notices.
        """
        statements = [*first, *self.tokens.update_sql(changes)]
        notices: list[Statement] = []
        if entry:
            statements.append(self._record.insert_entry_sql(len(self.table.log.entries), entry))
            if isinstance(renamed := entry.events[0], TableRenamed):
                statements.append(self._record.rename_sql(renamed.name))
            if self.addresses:
                notices += self.addresses.notices_sql(self.table, entry, self.tokens)
        if not self._marked_awake:  # so that after a crash the server looks at this table again
            statements.append(self._record.wake_at_sql(0))
        lost = self.addresses.lost_with(changes, silenced)
        silencing = (sql for owner in lost for sql in self.addresses.set_sql(owner, None))
        await self._writer.write(*statements, *notices, *silencing)
        for owner in lost:
            self.addresses.pop(owner, None)
        self._marked_awake = True
        self._checked_at = 0.0
        self.tokens.update(changes)
        if entry:
            self.table.log.append(entry)
            self.set_alarm()
        if changes:
            self.connections.shut_out(lambda token: not self.tokens.holder(token))
        self.connections.wake()
        if notices:
            self._posted.set()
        if entry and not len(self.table.log.entries) % snapshots.EVERY:
            await self._save_snapshot()

    async def _save_snapshot(self) -> None:
        encode = partial(snapshots.save_sql, self.id, self.table.game, self.table.log.snapshot())
        with suppress(StoreError):
            await self._writer.write(*await asyncio.to_thread(encode))
