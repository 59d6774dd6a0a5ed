"""What every route can reach."""

import asyncio
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection

from stakes.lab.page.workers import LabWorkers
from stakes.notices.courier import Courier
from stakes.rates import Limits
from stakes.service.rooms import Rooms
from stakes.service.upkeep import Upkeep
from stakes.store.database import Database
from stakes.store.writer import Writer
from stakes.web.hosting.reach import Reach
from stakes.web.hosting.sharing import Sharing


@dataclass(frozen=True)
class Site:
    database: Database
    writer: Writer
    rooms: Rooms
    upkeep: Upkeep
    worker: LabWorkers
    courier: Courier
    limits: Limits
    sharing: Sharing
    key: str
    """The operator's key."""
    has_quit: bool
    saving: asyncio.Lock = field(default_factory=asyncio.Lock)
    """The lock held from seeing that a name is free until something is saved under it."""

    @property
    def reach(self) -> Reach:
        return self.sharing.reach


def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.scope["site"]
    return site
