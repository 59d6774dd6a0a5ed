"""The address that goes into invitations, and who can reach it."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from stakes.core.data import Data
from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")
_THIS_COMPUTER = (
    "Only this computer can open this link. Stop Stakes and start it again with --lan to "
    "invite phones on the same network, or with --share to invite friends anywhere."
)


class Reach(Data):
    url: str
    who: str
    local_only: bool = False
    guarded: bool = True
    """Others may be able to connect, so making tables needs the operator's key."""

    def answers_to(self, host: str) -> bool:
        """Any other name could be a stranger's, pointed here to get past the browser's guard."""
        name = (host.rpartition(":")[0] if host[-1:] != "]" and ":" in host else host).lower()
        try:
            return bool(ip_address(name.strip("[]")))
        except ValueError:
            mine = socket.gethostname().lower()
            return name in ("localhost", urlsplit(self.url).hostname, mine, f"{mine}.local")


def reach(host: str, port: int, public_url: str | None = None) -> Reach:
    if public_url:
        return Reach(_site(public_url), "Anyone who has this link can join, from anywhere.")
    if host in ("0.0.0.0", "::"):
        address = lan_address()
        if address is None:
            who = "This computer is on no network, so only it can open this link."
            return Reach(url_of("127.0.0.1", port), who, local_only=True)
        host = address
    if _is_loopback(host):
        return Reach(url_of(host, port), _THIS_COMPUTER, local_only=True, guarded=False)
    return Reach(url_of(host, port), "Anyone on the same network or Wi-Fi can open this link.")


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def lan_address() -> str | None:
    """This computer's likeliest address on the home network."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return min(found)[-1] if found else None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _site(url: str) -> str:
    try:
        parts = urlsplit(url)
        whole = parts.scheme in ("http", "https") and parts.netloc and parts.path in ("", "/")
    except ValueError:
        whole = False
    if not whole:
        raise Malformed(f"The public URL must be like https://play.example.org, not {quoted(url)}.")
    return f"{parts.scheme}://{parts.netloc}"
