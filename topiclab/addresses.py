"""This machine's addresses, found without sending anything."""

from __future__ import annotations

import ipaddress
import socket

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "virtualbox", "utun", "tun", "bridge")


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def web_addresses(host: str, port: int) -> list[str]:
    """Where a server that listens on `host` can be reached, the likeliest first."""
    hosts = [*_network_hosts(), LOOPBACK] if host in (EVERYWHERE, "::") else [host]
    return [f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}" for name in hosts]


def _network_hosts() -> list[str]:
    import psutil

    is_up = {name: facts.isup for name, facts in psutil.net_if_stats().items()}
    found = [
        (name.lower().startswith(_VIRTUAL_INTERFACES), not address.address.startswith("192.168."), address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if is_up.get(name) and address.family == socket.AF_INET and not address.address.startswith(("127.", "169.254."))
    ]
    return [host for *_, host in sorted(found)]
