from ipaddress import IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castmark.sources.web.public import is_public

NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.1.2.3 100.64.0.1 100.100.100.200 127.0.0.1 127.9.9.9 168.63.129.16
    169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.192 192.0.2.1 192.168.1.1 198.18.0.1
    224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
    :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1 2001:db8::1
    2002:7f00:1::1 3fff::1 fc00::1 fd00:ec2::254 fe80::1%eth0 fec0::1 ff0e::1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_what_is_not_on_the_open_internet_is_refused(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "100.128.0.1", "2a00::1"])
def test_their_neighbours_are_allowed(address):
    assert is_public(ip_address(address))


@given(st.ip_addresses(v=4))
def test_a_translated_address_is_as_public_as_the_one_inside(address):
    assert is_public(IPv6Address(f"64:ff9b::{address}")) == is_public(address)
