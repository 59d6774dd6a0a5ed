"""Where one table's notices go: for the whole table, for a seat, or to one of its devices."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from stakes.core.seats import SeatId
from stakes.notices import wording
from stakes.store.database import Statement
from stakes.store.outbox import Address, Target, device_of
from stakes.store.tokens import Changes, Tokens
from stakes.table.entry import Entry
from stakes.table.table import Table

Scope = Literal["device", "seat", "table"]


class Addresses(dict[SeatId, Address]):
    """Each address, by its `Target.seat`."""

    def __init__(self, table: str, stored: dict[SeatId, Address]) -> None:
        super().__init__(stored)
        self._table = table

    def lost_with(self, changes: Changes, silenced: Iterable[SeatId]) -> list[SeatId]:
        """Return the owners of the addresses that go with these tokens and these seats."""
        revoked = (device_of(hashed) for hashed, holder in changes.items() if holder is None)
        return [owner for owner in (*silenced, *revoked) if owner in self]

    def set_sql(self, owner: SeatId, address: str | None) -> list[Statement]:
        return Target(self._table, owner).set_address_sql(address)

    def notices_sql(
        self, table: Table[Any], entry: Entry[Any], tokens: Tokens
    ) -> Iterator[Statement]:
        """Yield the statements that post the notices of an entry that is about to be added."""
        owners = {owner: [owner] for owner in self if owner >= 0}
        for hashed, holder in tokens.holders.items():
            if holder.seated and (device := device_of(hashed)) in self:
                owners.setdefault(holder.seat, []).append(device)
        for seat, text, link in wording.notices(table, entry, owners):
            yield from (Target(self._table, owner).post_sql(text, link) for owner in owners[seat])

    def give_up(self, target: Target, address: str, trouble: str) -> None:
        if self.get(target.seat) == Address(address):
            self[target.seat] = Address(address, trouble)
            if target.is_a_device:
                del self[target.seat]
