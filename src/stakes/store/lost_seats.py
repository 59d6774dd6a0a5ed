"""What the store holds for seats that a table's log no longer has, since it lost its end."""

from typing import Any

from stakes.store import outbox
from stakes.store.database import Database
from stakes.store.outbox import WHOLE_TABLE, Target, device_of
from stakes.store.tokens import Holder, Tokens
from stakes.table.table import Table


def forget(database: Database, id: str, table: Table[Any]) -> None:
    """Drop their tokens, addresses and unsent notices. The table must not be in play.

    Whoever joins next takes the number of a seat that is lost, and must not share it.
    """
    tokens = Tokens.load(database, id)
    strays = [hashed for hashed, holder in tokens.holders.items() if not _has_place(holder, table)]
    statements = tokens.update_sql(dict.fromkeys(strays))
    devices = (device_of(hashed) for hashed in tokens.holders if hashed not in strays)
    for seat in outbox.addresses(database, id).keys() - {WHOLE_TABLE, *table.seats, *devices}:
        statements += Target(id, seat).set_address_sql(None)
    if statements:
        database.commit(statements)


def _has_place(holder: Holder, table: Table[Any]) -> bool:
    if holder.waiting:
        asking = table.log.knowledge.truth.arrangements.returning
        return bool(asking.get(holder.code) == holder.seat)
    return holder.seat in table.seats and not table.seats[holder.seat].removed
