"""The address that goes into invitations, and who can reach it."""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from stakes.core.data import Data
from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted

_VPN = re.compile(r"^(u?tun|tap|wg|ppp|ipsec)|tailscale|wireguard|wintun|vpn", re.IGNORECASE)
_VIRTUAL = re.compile(r"^(docker|br-|bridge|veth|virbr|vmnet|vbox)|virtual|vmware", re.IGNORECASE)
ANYWHERE = "Anyone who has this link can join, from anywhere."
_NAME = socket.gethostname().lower()


class Reach(Data):
    url: str
    who: str
    local_only: bool = False
    guarded: bool = True
    """Whether others may be able to connect, so that making tables needs the operator's key."""
    others: tuple[str, ...] = ()
    """This computer's URLs on its other networks."""
    is_lasting: bool = False
    """Whether `url` will be the same next week."""
    trouble: str = ""
    """Why friends cannot get in as they were meant to."""

    def answers_to(self, host: str) -> bool:
        """Return whether a host name is ours.

        Any other could be a stranger's, pointed here to get past the browser's guard.
        """
        return _is_ours(host, self.url)


@lru_cache(maxsize=64)
def _is_ours(host: str, url: str) -> bool:
    name = (host.rpartition(":")[0] if host[-1:] != "]" and ":" in host else host).lower()
    try:
        return bool(ip_address(name.strip("[]")))
    except ValueError:
        return name in ("localhost", urlsplit(url).hostname, _NAME, f"{_NAME}.local")


def reach(host: str, port: int, public_url: str | None = None) -> Reach:
    if public_url:
        return Reach(_origin(public_url), ANYWHERE, is_lasting=True)
    if _is_loopback(host):
        who = "Only this computer can open this link."
        return Reach(url_of(host, port), who, local_only=True, guarded=False)
    return on_networks(lan_addresses() if host in ("0.0.0.0", "::") else [host], port)


def on_networks(addresses: Sequence[str], port: int) -> Reach:
    if not addresses:
        who = "This computer is on no network, so only it can open this link."
        return Reach(url_of("127.0.0.1", port), who, local_only=True)
    url, *others = (url_of(address, port) for address in addresses)
    return Reach(url, "Anyone on the same network or Wi-Fi can open this link.", others=(*others,))


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def default_route() -> str | None:
    """Return this computer's address on its way to the internet, without sending a packet."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as unused:
        unused.connect(("192.0.2.1", 9))  # reserved for examples, so no network has its own route
        return str(unused.getsockname()[0])
    return None


def lan_addresses() -> list[str]:
    """Return this computer's addresses, with the likeliest to be on the home network first.

    The default route alone cannot say, since a VPN may have taken it.
    """
    routed = default_route()
    adapters = {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    }

    def doubts(address: str) -> tuple[bool, ...]:
        vpn, virtual = (bool(kind.search(adapters[address])) for kind in (_VPN, _VIRTUAL))
        return vpn, address != routed, virtual, not address.startswith("192.168.")

    return sorted(adapters, key=doubts)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_origin = parts.scheme in ("http", "https") and parts.netloc and parts.path in ("", "/")
    except ValueError:
        is_origin = False
    if not is_origin:
        raise Malformed(f"The public URL must be like https://play.example.org, not {quoted(url)}.")
    return f"{parts.scheme}://{parts.netloc}"
