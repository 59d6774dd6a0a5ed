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


@dataclass(frozen=True)
class Site:
    database: Database
    writer: Writer
    rooms: Rooms
    upkeep: Upkeep
    worker: LabWorkers
    courier: Courier
    limits: Limits
    reach: Reach
    key: str
    """The operator's key."""
    saving: asyncio.Lock = field(default_factory=asyncio.Lock)
    """The lock held from seeing that a name is free until something is saved under it."""


def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.scope["site"]
    return site
