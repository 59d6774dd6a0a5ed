import ifaddr
import pytest

from stakes.web.hosting.reach import reach


@pytest.fixture(autouse=True)
def no_route(monkeypatch):
    monkeypatch.setattr("stakes.web.hosting.reach.default_route", lambda: None)


def adapters(**addresses):
    return [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]


@pytest.mark.parametrize(
    ("host", "network", "url", "who"),
    [
        ("127.0.0.1", {"wlan0": "192.168.1.5"}, "http://127.0.0.1:80", "Only this computer"),
        ("::1", {}, "http://[::1]:80", "Only this computer"),
        ("0.0.0.0", {"lo": "127.0.0.1"}, "http://127.0.0.1:80", "on no network"),
        (
            "0.0.0.0",
            {"docker0": "172.17.0.1", "eth0": "10.0.0.7"},
            "http://10.0.0.7:80",
            "same network",
        ),
        (
            "0.0.0.0",
            {"eth0": "10.0.0.7", "wlan0": "192.168.1.5"},
            "http://192.168.1.5:80",
            "same network",
        ),
    ],
)
def test_an_invitation_says_who_can_reach_it(monkeypatch, host, network, url, who):
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters(**network))
    assert reach(host, 80).url == url
    assert who in reach(host, 80).who


@pytest.mark.parametrize("routed", ["10.0.0.7", "100.64.0.2", None])
@pytest.mark.parametrize(
    "virtual", ["VirtualBox Host-Only Ethernet Adapter", "VMware Network Adapter", "bridge100"]
)
def test_the_home_network_comes_first_and_the_others_are_offered(monkeypatch, virtual, routed):
    network = {virtual: "192.168.56.1", "utun3": "100.64.0.2", "Wi-Fi": "10.0.0.7"}
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters(**network))
    monkeypatch.setattr("stakes.web.hosting.reach.default_route", lambda: routed)
    found = reach("0.0.0.0", 80)
    assert found.url == "http://10.0.0.7:80"
    assert found.others == ("http://192.168.56.1:80", "http://100.64.0.2:80")


def test_the_default_route_outranks_a_name_that_tells_nothing(monkeypatch):
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters(en5="192.168.7.1", en0="10.0.0.7"))
    monkeypatch.setattr("stakes.web.hosting.reach.default_route", lambda: "10.0.0.7")
    assert reach("0.0.0.0", 80).url == "http://10.0.0.7:80"


def test_a_public_url_takes_the_place_of_the_address():
    assert reach("127.0.0.1", 80, "https://play.example.org/").url == "https://play.example.org"
