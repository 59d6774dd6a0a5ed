"""Who is let in beyond what the server was started with. The operator changes it as it runs."""

import asyncio
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

from starlette.types import ASGIApp

from stakes.core.data import replace
from stakes.core.refusal import Refusal
from stakes.web.hosting.listening import SideDoor, listen
from stakes.web.hosting.reach import ANYWHERE, Reach, lan_addresses, on_networks
from stakes.web.hosting.tunnel import CLOUDFLARED, TAILSCALE, Tunnel

Where = Literal["off", "room", "anywhere", "funnel"]
PROGRAMS = {"anywhere": CLOUDFLARED, "funnel": TAILSCALE}


class Sharing:
    def __init__(self, unshared: Reach, local_url: str, port: int, memory: Path) -> None:
        self.where: Where = "off"
        self.tunnel: Tunnel | None = None
        self._unshared, self._local_url, self._port = unshared, local_url, port
        self._memory = memory
        self._side_door: SideDoor | None = None
        self._addresses: list[str] = []
        """Where the side door listens."""
        self._trouble = ""
        self._changing = asyncio.Lock()

    @property
    def choices(self) -> tuple[Where, ...]:
        """What can be turned on. A server that was given its address has nothing to add."""
        if self._unshared.is_lasting:
            return ()
        return ("anywhere", "funnel") if self._unshared.guarded else ("room", "anywhere", "funnel")

    @property
    def reach(self) -> Reach:
        if self.where == "off":
            return self._unshared
        if self._side_door:
            return on_networks(self._addresses, self._port)
        trouble = self.tunnel.trouble if self.tunnel else self._trouble
        if self.tunnel and self.tunnel.address:
            lasting = self.tunnel.program.is_lasting
            who = ANYWHERE if lasting else f"{ANYWHERE} Each time that you share, send it anew."
            return Reach(self.tunnel.address, who, is_lasting=lasting, trouble=trouble)
        return replace(self._unshared, guarded=True, trouble=trouble)

    @property
    def is_connecting(self) -> bool:
        return self.where != "off" and not (
            self._side_door or self.reach.trouble or (self.tunnel and self.tunnel.address)
        )

    def open_tunnel_now(self, where: Where) -> None:
        """Open a tunnel before the server starts, and refuse to go on without it."""
        self.where, self.tunnel = where, Tunnel(PROGRAMS[where], self._local_url)
        self.tunnel.answered.wait()
        if self.tunnel.trouble:
            raise Refusal("no_tunnel", self.tunnel.trouble)

    async def choose(self, where: Where, app: ASGIApp) -> None:
        """Share in this way alone, now and at the next start."""
        if where not in ("off", *self.choices):
            raise Refusal("cannot_share", "Stakes was started with an address that settles that.")
        async with self._changing:
            if where != self.where or self.reach.trouble or self._has_moved():
                await self._change(where, app)
            # What failed at once is not tried again unasked.
            with suppress(OSError):
                self._memory.touch(0o600)
                self._memory.write_text("off" if self._trouble else where, encoding="ascii")

    def remembered(self) -> Where:
        with suppress(OSError, UnicodeError):
            word = self._memory.read_text(encoding="ascii")
            return next((where for where in self.choices if where == word), "off")
        return "off"

    async def resume(self, app: ASGIApp) -> None:
        """Share as last time, unless a flag has said how."""
        if self.where == "off":
            async with self._changing:
                await self._change(self.remembered(), app)

    async def follow_network(self, app: ASGIApp) -> None:
        """Move with a laptop that has been carried to another Wi-Fi."""
        async with self._changing:
            if self._has_moved():
                await self._change("room", app)

    async def close(self) -> None:
        if self._side_door:
            await self._side_door.close()
        await asyncio.to_thread(self.close_tunnel)
        self._side_door, self._addresses = None, []

    def close_tunnel(self) -> None:
        if tunnel := self.tunnel:
            tunnel.stop()
        self.tunnel = None

    def _has_moved(self) -> bool:
        return self.where == "room" and self._addresses != lan_addresses()

    async def _change(self, where: Where, app: ASGIApp) -> None:
        # The guard follows `where`, so it is down only while every way in is shut.
        await self.close()
        self.where, self._trouble = where, ""
        try:
            if where in PROGRAMS:
                self.tunnel = Tunnel(PROGRAMS[where], self._local_url)
            elif where == "room":
                self._open_side_door(app)
        except Refusal as refusal:
            self._trouble = refusal.detail

    def _open_side_door(self, app: ASGIApp) -> None:
        # The port is taken on loopback already, so each network's address is bound by itself.
        self._addresses = lan_addresses()
        if not self._addresses:
            raise Refusal("no_network", "This computer is on no network. Join the Wi-Fi first.")
        listeners: list[socket.socket] = []
        with ExitStack() as bound:
            for address in self._addresses:
                listeners.append(bound.enter_context(listen(address, self._port, sys.platform)))
            bound.pop_all()
        self._side_door = SideDoor(app, listeners, sys.platform)
