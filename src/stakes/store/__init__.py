"""The SQLite store. Every change is a list of statements that is committed whole or not at all.

The log of entries is the only truth about a table. `snapshots` only save time. The `writer` lets
moves that arrive during one sync share the next. `checking` finds damage, the `ledger` shows when
the store has gone backwards, and `recovery` has the backups and the repair.
"""
