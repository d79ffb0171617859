"""Which addresses a stranger's link may lead to."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from castmark.sources.web.errors import Busy, Unusable

GLOBAL_UNICAST = ip_network("2000::/3")
# An IPv6-only site reaches IPv4 hosts through these; the last 32 bits are the host.
NAT64 = ip_network("64:ff9b::/96")
# Ranges that `is_global` lets through, in some or all versions of Python.
NOT_PUBLIC = (
    ip_network("168.63.129.16/32"),  # Azure's host agent
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2002::/16"),  # 6to4, which can wrap any IPv4 address
    ip_network("3fff::/20"),  # documentation
)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in GLOBAL_UNICAST:
        return False
    special = address.is_multicast or any(address in network for network in NOT_PUBLIC)
    return address.is_global and not special


async def public_addresses(host: str) -> list[str]:
    """The host's addresses, all checked. Connect to these, as the name may change its answer."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        raise Busy("has a name that this machine cannot resolve", lasting=True) from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not all(is_public(ip_address(address)) for address in addresses):
        raise Unusable("leads to a private address")
    return addresses
