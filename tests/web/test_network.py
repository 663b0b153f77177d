import pytest

from scorepad.web.network import is_loopback_host, select_lan_address


def test_the_home_network_is_preferred_to_containers_and_vpns():
    adapters = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("utun3", "10.8.0.2")]
    assert select_lan_address([*adapters, ("wlan0", "10.9.0.7")]) == "10.9.0.7"
    assert select_lan_address([("lo", "127.0.0.1"), ("en0", "169.254.3.4")]) is None


@pytest.mark.parametrize(
    "adapter",
    [
        "bridge100",
        "bridge101",
        "vnic0",
        "lxcbr0",
        "podman0",
        "ztks5xyzab",
        "TAP-Windows Adapter V9",
        "WireGuard Tunnel",
        "Hyper-V Virtual Ethernet Adapter",
    ],
)
def test_virtual_adapter_is_selected_only_without_a_physical_one(adapter):
    virtual = (adapter, "192.168.64.1")
    assert select_lan_address([virtual, ("en0", "10.0.0.7")]) == "10.0.0.7"
    assert select_lan_address([virtual]) == "192.168.64.1"


@pytest.mark.parametrize(
    ("host", "alone"),
    [
        ("localhost", True),
        ("::1", True),
        ("0.0.0.0", True),
        ("pi.local", False),
        ("10.0.0.2", False),
    ],
)
def test_which_hosts_another_phone_cannot_follow(host, alone):
    assert is_loopback_host(host) == alone
