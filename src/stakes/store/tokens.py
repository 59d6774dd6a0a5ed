"""A table's tokens. Only their hashes are kept."""

import secrets
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from stakes.core.refusal import Refusal
from stakes.core.seats import SeatId
from stakes.store.database import Database, Statement
from stakes.table.entry import Entry
from stakes.table.moves.seating.returning import AdmissionTakenBack, ReturnAnswered, Returned
from stakes.table.moves.seating.seats import Removed

FROM_OPERATOR = "operator"
"""The code of a private link that the operator made."""
_NEW_SECONDS = 24 * 3600
_INSERT = "INSERT OR REPLACE INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?)"


class Holder(NamedTuple):
    seat: SeatId
    code: str | None = None
    """The code that the GM must be told, while the holder waits. Or else `FROM_OPERATOR`."""
    expires: float | None = None
    """When a private link runs out. Such a link is good only for getting a token, once."""
    admission: int | None = None
    """The GM's admission that it came in by. A private link passes this on, with its time."""
    admitted_at: float | None = None

    def is_new(self, now: float) -> bool:
        """Return whether the GM let it in so lately that this may be a slip, as yet unnoticed."""
        return self.admitted_at is not None and now < self.admitted_at + _NEW_SECONDS

    @property
    def seated(self) -> bool:
        return self.code is None and self.expires is None

    @property
    def waiting(self) -> bool:
        return self.code is not None and self.expires is None


Changes = Mapping[str, Holder | None]
"""The new holder of each token, by its hash. None revokes the token."""


class Tokens:
    def __init__(self, table: str, holders: Mapping[str, Holder] | None = None) -> None:
        self._table = table
        self._holders = dict(holders or {})

    @classmethod
    def load(cls, database: Database, table: str) -> "Tokens":
        columns = ", ".join(Holder._fields)
        rows = database.rows(f"SELECT hash, {columns} FROM tokens WHERE table_id = ?", table)
        return cls(table, {hashed: Holder(*holder) for hashed, *holder in rows})

    @property
    def holders(self) -> Mapping[str, Holder]:
        """The holder of each token, by its hash."""
        return self._holders

    def holder(self, token: str) -> Holder | None:
        return self._holders.get(digest(token))

    def issue(self, holder: Holder) -> tuple[str, Changes]:
        """Return a new token. A seat's new private link takes the place of its last."""
        token = secrets.token_urlsafe(24)
        links = (
            hashed
            for hashed, other in self._holders.items()
            if holder.expires and other.expires and other.seat == holder.seat
        )
        return token, {**dict.fromkeys(links), digest(token): holder}

    def issue_for_today(self, token: str, now: float, seconds: int) -> tuple[str, Changes]:
        """Return a private link to a token's seat that is the same all day, however often asked.

        It takes the place of none but those that have run out.
        """
        secret, holder = digest(f"{token} {now // 86_400}")[:32], self._holders[digest(token)]
        if digest(secret) in self._holders:
            return secret, {}
        spent = (hashed for hashed, old in self._holders.items() if (old.expires or now) < now)
        link = holder._replace(expires=now + seconds)
        return secret, {**dict.fromkeys(spent), digest(secret): link}

    def others(self, token: str) -> dict[str, Holder]:
        """Return every other token and private link of this token's seat, by hash."""
        own_hash, own = digest(token), self.holder(token)
        return {
            hashed: holder
            for hashed, holder in self._holders.items()
            if own and holder.seat == own.seat and hashed != own_hash and not holder.waiting
        }

    def changes_for(self, entry: Entry[Any]) -> Changes:
        """Return the tokens that this entry seats or revokes."""
        changes: dict[str, Holder | None] = {}
        held = self._holders.items()
        allowed: list[str] = []
        for event in entry.events:
            match event:
                case Removed(seat=seat):
                    changes |= {hashed: None for hashed, holder in held if holder.seat == seat}
                case AdmissionTakenBack(admission=number):
                    changes |= {
                        hashed: None for hashed, holder in held if holder.admission == number
                    }
                case ReturnAnswered(code=code):
                    asking = [hashed for hashed, holder in held if holder.code == code]
                    changes |= dict.fromkeys(asking)
                    allowed += asking if event.allowed else []
                case Returned(seat=seat, admission=number) if allowed:
                    changes |= dict.fromkeys(allowed, Holder(seat, None, None, number, entry.at))
                case Returned():
                    detail = "Whoever had that code is no longer waiting. Turn it away."
                    raise Refusal("nothing_asked", detail)
        return changes

    def update_sql(self, changes: Changes) -> list[Statement]:
        return [
            (_INSERT, (self._table, hashed, *holder))
            if holder
            else ("DELETE FROM tokens WHERE table_id = ? AND hash = ?", (self._table, hashed))
            for hashed, holder in changes.items()
        ]

    def update(self, changes: Changes) -> None:
        if changes:
            holders = {**self._holders, **changes}
            self._holders = {hashed: holder for hashed, holder in holders.items() if holder}


def digest(token: str) -> str:
    # Tokens are long and random, so a fast hash is enough.
    return sha256(token.encode(errors="replace")).hexdigest()
