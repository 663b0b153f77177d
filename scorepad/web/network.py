"""Selection of the LAN address at which phones can reach this computer."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, ip_address

import ifaddr

# Containers, virtual machines and VPNs have addresses that no phone on the Wi-Fi can reach.
VIRTUAL_ADAPTER_PATTERN = re.compile(
    r"^(br-|cni|docker|lx[cd]|podman|tap|tun|vbox|veth|virbr|wg|zt)"  # Linux
    r"|^(bridge1\d\d|feth|ipsec|utun|vmnet|vnic)"  # macOS
    r"|tailscale|tunnel|virtual|vpn|zerotier",  # Windows, where the name is a description
    re.IGNORECASE,
)


def find_lan_address() -> str | None:
    return select_lan_address(
        (adapter.nice_name, address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)
    )


def select_lan_address(addresses: Iterable[tuple[str, str]]) -> str | None:
    """Return the address, of (adapter name, IPv4 address) pairs, likeliest to be on the LAN."""
    ranked = [
        (
            bool(VIRTUAL_ADAPTER_PATTERN.search(adapter)),
            not address.is_private,
            not text.startswith("192.168."),
            text,
        )
        for adapter, text in addresses
        if not ((address := IPv4Address(text)).is_loopback or address.is_link_local)
    ]
    return min(ranked)[-1] if ranked else None


def is_loopback_host(host: str) -> bool:
    """Return whether `host` resolves to the client itself, on any client."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
