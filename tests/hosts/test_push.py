"""Web Push, to a stand-in for Google's service on loopback that decrypts what it is sent."""

import json
import sqlite3
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import closing

import pytest
from browsing import PHONE
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import expect
from serving import BLOCK, court, until
from standing_in import PushService

from stakes.notices.push import Pusher, Subscription

ADDRESS = "https://play.example.org"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Safari/604.1"


def packed(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def unpacked(text):
    return urlsafe_b64decode(f"{text}==")


def point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class Device:
    def __init__(self, endpoint="https://fcm.googleapis.com/fcm/send/abc:DEF-1"):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), b"sixteen byte key"
        self.point = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.keys = {"p256dh": packed(self.point), "auth": packed(self.auth)}
        self.subscription = {"endpoint": endpoint, "keys": self.keys}

    def subscribe(self, table, seat):
        address = f"{table.path}/notices/push"
        return table.server.http.put(address, json=self.subscription, headers=table.auth(seat))

    def read(self, body):
        """As RFC 8291 has it, with none of the library that encrypted it."""
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self.key.exchange(ec.ECDH(), point(sender))
        about = b"WebPush: info\0" + self.point + sender
        material = HKDF(hashes.SHA256(), 32, self.auth, about).derive(shared)
        key, nonce = (
            HKDF(hashes.SHA256(), size, salt, b"Content-Encoding: %b\0" % name).derive(material)
            for size, name in ((16, b"aes128gcm"), (12, b"nonce"))
        )
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")[:-1])


def claims_in(authorization, public_key):
    token, key = (part[2:] for part in authorization.removeprefix("vapid ").split(","))
    signed, _, signature = token.rpartition(".")
    halves = (int.from_bytes(unpacked(signature)[start : start + 32]) for start in (0, 32))
    point(unpacked(public_key)).verify(
        utils.encode_dss_signature(*halves), signed.encode(), ec.ECDSA(hashes.SHA256())
    )
    assert key == public_key
    return json.loads(unpacked(signed.split(".")[1]))


@pytest.fixture
def service(tmp_path):
    with closing(PushService(tmp_path)) as stand_in:
        yield stand_in


@pytest.fixture
def table(serve, service):
    return court(serve("--public-url", ADDRESS, **service.environment))


def hurry(table):
    with closing(
        sqlite3.connect(table.server.data / "stakes.sqlite3", isolation_level=None)
    ) as store:
        until(
            lambda: store.execute("UPDATE targets SET not_before = 0 WHERE not_before > 0").rowcount
        )


def test_a_device_is_told_of_its_move_and_of_no_secret(table, service):
    device = Device()
    key = device.subscribe(table, "Blue").json()["push"]["key"]
    table.move("Red", "say", text="The seal is forged", to="Blue")
    whisper = service.next()
    assert device.read(whisper.body) == {
        "title": "Test",
        "body": "Something at the table is for you.",
        "path": f"/t/{table.id}",
    }
    claims = claims_in(whisper.headers["Authorization"], key)
    assert (claims["aud"], claims["sub"]) == ("https://fcm.googleapis.com", ADDRESS)
    assert 3_600 < claims["exp"] - time.time() <= 86_400
    assert (whisper.path, int(whisper.headers["TTL"]) > 0) == ("/fcm/send/abc:DEF-1", True)
    hurry(table)
    table.move("Red", "challenge", **BLOCK)
    challenge = service.next()
    assert device.read(challenge.body)["body"].startswith("Your move.")
    assert challenge.headers["Authorization"] == whisper.headers["Authorization"]
    table.server.restart()
    assert table.get("Blue", "/notices").json()["push"] == {
        "key": key,
        "why_not": "",
        "is_on": True,
    }


@pytest.mark.parametrize(
    ("status", "is_kept"), [(404, False), (410, False), (429, True), (503, True)]
)
def test_what_a_service_answers_drops_the_device_or_is_tried_again(table, service, status, is_kept):
    device = Device()
    device.subscribe(table, "Blue")
    service.statuses = [status]
    table.move("Red", "challenge", **BLOCK)
    service.next()
    if is_kept:
        assert device.read(service.next().body)["body"].startswith("Your move.")
    until(lambda: table.get("Blue", "/notices").json()["push"]["is_on"] == is_kept)
    table.server.restart()
    assert table.get("Blue", "/notices").json()["push"]["is_on"] == is_kept


def test_a_device_that_is_signed_out_gets_nothing_more(table, service):
    http, lost, kept = table.server.http, Device(), Device("https://fcm.googleapis.com/kept")
    lost.subscribe(table, "Blue")
    link = http.post(f"/t/{table.id}/link", headers=table.auth("Blue")).json()
    secret = link.split("/sit#")[1].split('"')[0]
    table.tokens["Blue"] = http.post(f"/t/{table.id}/sit", json={"secret": secret}).cookies[
        f"seat-{table.id}"
    ]
    kept.subscribe(table, "Blue")
    http.delete(f"{table.path}/other-devices", headers=table.auth("Blue"))
    table.move("Red", "challenge", **BLOCK)
    assert service.next().path == "/kept"
    with closing(sqlite3.connect(table.server.data / "stakes.sqlite3")) as store:
        assert [
            ("/kept" in address) for (address,) in store.execute("SELECT address FROM targets")
        ] == [True]


def test_only_the_four_makers_services_are_sent_to(table):
    for endpoint, status in {
        "https://updates.push.services.mozilla.com/wpush/v2/gAAA": 200,
        "https://wns2-par02p.notify.windows.com/w/?token=BQ%2b": 200,
        "https://web.push.apple.com/QGv": 200,
        "http://fcm.googleapis.com/a": 403,
        "https://fcm.googleapis.com.example.test/a": 403,
        "https://fcm.googleapis.com@example.test/a": 403,
        "https://example.test/.notify.windows.com/a": 403,
        "https://fcm.googleapis.com:8443/a": 403,
        "https://fcm.googleapis.com/a b": 403,
    }.items():
        assert Device(endpoint).subscribe(table, "Blue").status_code == status, endpoint
    off_the_curve = Device()
    off_the_curve.keys["p256dh"] = packed(b"\4" + bytes(64))
    assert off_the_curve.subscribe(table, "Blue").json()["code"] == "malformed"
    typed = Subscription("https://example.test/a", **Device().keys).address
    assert table.notify("Blue", typed).status_code == 403


def test_a_server_with_no_lasting_https_address_says_so(server):
    assert "no HTTPS address" in Device().subscribe(court(server), "Blue").json()["detail"]


def test_a_long_notice_fits_and_a_token_is_renewed_before_it_runs_out(tmp_path, monkeypatch):
    device, pusher = Device(), Pusher(tmp_path / "key")
    address, began = (
        Subscription(device.subscription["endpoint"], **device.keys).address,
        time.time(),
    )
    tokens = set()
    for hours in range(48):
        monkeypatch.setattr(time, "time", lambda hours=hours: began + hours * 3_600)
        message = pusher.message(address, "T", ["🎲" * 300] * 5 + ["Last."], f"{ADDRESS}/t/a")
        tokens.add(token := message.headers["Authorization"])
        assert 3_600 < claims_in(token, pusher.public_key)["exp"] - time.time() <= 86_400
    assert (len(tokens), len(message.body) <= 4_096) == (8, True)
    assert device.read(message.body)["body"].endswith("🎲\nLast.")


def test_one_tap_subscribes_and_chromium_shows_the_push(table, service, person):
    device, blue = Device(), person(PHONE, permissions=["notifications"])
    # Subscribing is between Chromium and Google. All that follows is real.
    given = json.dumps(device.subscription)
    blue.page.add_init_script(
        f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({given}) }})"
    )
    blue.sits(table, "Blue").look("push-offer")
    devtools, registered = blue.page.context.new_cdp_session(blue.page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda event: registered.extend(event["registrations"]),
    )
    devtools.send("ServiceWorker.enable")
    with blue.page.expect_response("**/notices/push?*"):
        blue.tap("Tell me when it is my move")
    blue.menu("Notices")
    blue.sees("You are told even when the page is closed", "#sheet")
    blue.look("push-on")
    blue.page.goto(f"{table.server.url}/rules/starflower")
    table.move("Red", "challenge", **BLOCK)
    push = {"origin": table.server.url, "data": json.dumps(device.read(service.next().body))}
    devtools.send(
        "ServiceWorker.deliverPushMessage",
        push | {"registrationId": registered[0]["registrationId"]},
    )
    shown = """async () => {
        const worker = await navigator.serviceWorker.getRegistration("/static/");
        const notices = await worker.getNotifications();
        return notices.map(({ title, body, data }) => [title, body.slice(0, 10), data.slice(0, 15)])
    }"""
    assert until(lambda: blue.page.evaluate(shown)) == [["Test", "Your move.", f"/t/{table.id}"]]
    assert blue.page.evaluate("caches.keys()") == []
    assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] in (
        [],
        [{"errorId": "in-incognito", "errorArguments": []}],
    )


def test_a_seat_goes_with_the_page_to_an_iphones_home_screen(table, person):
    safari, app, chrome = (
        person(PHONE, user_agent=name) for name in (IPHONE, IPHONE, f"{IPHONE} Chrome")
    )
    safari.page.add_init_script("navigator.standalone = false; delete window.Notification")
    manifest = (
        """fetch(document.querySelector("[rel=manifest]").href).then((answer) => answer.json())"""
    )
    assert chrome.sits(table, "Blue").page.evaluate(manifest)["start_url"] == "/"
    safari.sits(table, "Blue").tap("Tell me when it is my move")
    safari.sees("Add to Home Screen", "#sheet")
    safari.look("push-iphone")
    start = safari.page.evaluate(manifest)["start_url"]
    assert safari.page.evaluate(manifest)["start_url"] == start
    app.page.goto(table.server.url + start)
    app.tap("Take my seat here")
    app.sees("On this device", "#sheet")
    app.page.goto("about:blank")
    app.page.goto(table.server.url + start)
    app.sees("Blue joins")
    assert start.partition("#")[2] not in app.page.url
    stranger = person(PHONE)
    stranger.page.goto(table.server.url + start)
    stranger.tap("Take my seat here")
    stranger.sees("used up", "#trouble")


def test_the_box_stays_above_a_keyboard_that_covers_the_page(server, person):
    red = person(PHONE).sits(court(server), "Red")
    red.page.evaluate("""() => {
        const covered = { height: { value: 400 }, offsetTop: { value: 100 } };
        Object.defineProperties(visualViewport, covered);
        visualViewport.dispatchEvent(new Event("resize"));
    }""")
    box = red.page.locator("#talk textarea").bounding_box()
    assert 400 < box["y"] + box["height"] <= 500
    assert red.page.locator("#table h1").bounding_box()["y"] >= 100
    red.menu("Notices")
    expect(red.page.locator("#sheet")).to_be_visible()
    dialog = red.page.locator("#sheet").bounding_box()
    assert 100 <= dialog["y"] < dialog["y"] + dialog["height"] <= 500
