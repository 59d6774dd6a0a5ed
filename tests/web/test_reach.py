import ifaddr
import pytest

from stakes.web.hosting.reach import reach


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


def test_a_public_url_takes_the_place_of_the_address():
    assert reach("127.0.0.1", 80, "https://play.example.org/").url == "https://play.example.org"
