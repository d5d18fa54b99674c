"""Choose the network interface that Gloo listens on.

By default Gloo uses the address that this machine's name resolves to. On Debian that is loopback, which no other
machine can reach, so the ranks would wait for ever.
"""

import os
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface, ip_address

import psutil

from summarizers.errors import InputError

_VARIABLE = "GLOO_SOCKET_IFNAME"


def choose_interface() -> None:
    """Set GLOO_SOCKET_IFNAME, if the run spans machines and Gloo's default would fail."""
    master = os.environ.get("MASTER_ADDR", "localhost")
    one_machine = os.environ.get("LOCAL_WORLD_SIZE") == os.environ.get("WORLD_SIZE") or _is_loopback(master)
    if _VARIABLE in os.environ or one_machine or not _resolved(socket.gethostname()).is_loopback:
        return
    networks = [
        (name, IPv4Interface(f"{each.address}/{each.netmask or 32}").network)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and not _is_loopback(each.address)
    ]
    target = _resolved(master)
    names = sorted({name for name, network in networks if target in network} or {name for name, _ in networks})
    if len(names) > 1:
        raise InputError(
            f"This machine's name resolves to loopback, so set {_VARIABLE} to the interface that reaches the other "
            f"machines: one of {', '.join(names)}."
        )
    if names:
        os.environ[_VARIABLE] = names[0]


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _resolved(host: str) -> IPv4Address:
    """Return the host's address, or loopback if the name doesn't resolve, as Gloo does."""
    with suppress(OSError):
        return IPv4Address(socket.gethostbyname(host))
    return IPv4Address(socket.INADDR_LOOPBACK)
