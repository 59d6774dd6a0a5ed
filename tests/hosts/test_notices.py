import asyncio
import json
import sqlite3
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version
from urllib.parse import urlsplit

import pytest
from serving import BLOCK, court, until
from standing_in import MailServer

from stakes.core.data import replace
from stakes.core.refusal import Forbidden, Malformed
from stakes.notices import mail, sending, services
from stakes.notices.courier import Courier
from stakes.notices.sending import Receipt, send
from stakes.notices.services import Services
from stakes.notices.wording import harmless
from stakes.store import outbox
from stakes.store.database import Database
from stakes.store.tables import TableRecord
from stakes.store.writer import Writer

PINGS = "@everyone <@&1> <!channel> <#2> [bank](https://bank.test)"


def test_a_deadline_that_passes_while_the_server_is_down_fires_once(own_server):
    table = court(own_server)
    table.move("GM", "deadline", seconds=2)
    (clock,) = table.move("Red", "challenge", **BLOCK)["clocks"]
    own_server.kill()
    time.sleep(max(0, clock["due"] - time.time()))
    own_server.start()

    def fired():
        """Read from the disk, since a request would wake the table."""
        with closing(sqlite3.connect(own_server.data / "stakes.sqlite3")) as store:
            return store.execute(
                "SELECT count(*) FROM entries WHERE entry ->> 'by' = 'deadline'"
            ).fetchone()[0]

    until(fired)
    own_server.restart()
    assert table.get("Red").json()["state"]["points"] == {"GM": 7, "Red": 4, "Blue": 10}
    assert fired() == 1


def test_a_notice_links_to_its_entry_outlives_a_crash_and_waits_as_asked(serve, webhook):
    server = serve("--notices", webhook.url)
    table = court(server)
    assert table.notify("Blue", f"{webhook.url}/blues-topic").json()["seat"]["service"] == "ntfy"
    webhook.open.clear()
    webhook.answers = [(200, {}), (429, {"Retry-After": "2"})]
    table.move("Red", "challenge", **BLOCK | {"text": PINGS})
    first = webhook.next()
    assert table.move("Red", "say", text="The service hangs, and play goes on.")
    server.kill()
    webhook.open.set()
    server.start()
    turned_down, taken = webhook.next(), webhook.next()
    assert taken["at"] - turned_down["at"] >= 2
    assert (first["topic"], first["message"]) == ("blues-topic", taken["message"])
    words, _, link = taken["message"].rpartition("\n")
    assert words.startswith("Your move. Spy acts")
    assert not set("@<[") & set(words)
    assert server.http.get(link, headers=table.auth("Blue")).headers["location"].endswith("#at-6")


def test_a_dead_target_is_given_up_visibly_and_a_trial_brings_it_back(serve, webhook):
    server = serve("--notices", webhook.url)
    table = court(server)
    assert table.notify("Red", f"{webhook.url}/all", "table").status_code == 403
    table.notify("GM", f"{webhook.url}/a-credential", "table")
    webhook.answers = [(404, {})]
    table.move("Red", "say", text="One")
    assert "404" in until(lambda: table.get("GM", "/notices").json()["table"]["trouble"])
    assert table.get("Red", "/notices").json()["table"] is None
    table.move("Red", "say", text="Two")
    assert table.post("GM", {"scope": "table"}, "/notices/trial").json()["table"]["trouble"] == ""
    table.move("Red", "say", text="Three")
    said = [webhook.next()["message"].split("\n")[0] for _ in range(3)]
    assert said == ["Red: One", "This is a trial: notices will reach you here.", "Red: Three"]
    whole = server.http.get(
        f"/operator/tables/{table.id}", headers={"Authorization": f"Bearer {server.key}"}
    )
    seen = [table.get("GM", tail).text for tail in ("", "/log", "/export", "/notices")]
    assert "a-credential" not in "".join([*seen, whole.text, server.errors.read_text()])


def test_by_e_mail_through_the_operators_server(serve):
    with closing(MailServer()) as mailer:
        others = "/boss@example.org?to=me@example.org&cc=a@example.org&bcc=b@example.org"
        table = court(
            serve(STAKES_MAIL=f"mailto://127.0.0.1:{mailer.port}{others}&from=stakes@example.org")
        )
        assert "period" in table.notify("Blue", "ann.@example.org").json()["detail"]
        table.notify("Blue", "Blue <o'neil+games@Example.org>")
        table.move("Red", "say", text="The will is forged.", to="Blue")
        recipients, letter = mailer.next()
    assert recipients == ["<o'neil+games@example.org>"]
    assert letter.get_content().startswith("Something at the table is for you.")
    assert "forged" not in letter.get_content()


def test_a_mailbox_that_does_not_exist_is_given_up_at_once(serve):
    with closing(MailServer()) as mailer:
        table = court(
            serve(STAKES_MAIL=f"mailto://127.0.0.1:{mailer.port}?from=stakes@example.org")
        )
        table.notify("Blue", "nobody@example.org")
        table.move("Red", "say", text="Hello?", to="Blue")
        assert "550" in until(lambda: table.get("Blue", "/notices").json()["seat"]["trouble"])


def test_port_465_speaks_tls_from_the_first_byte(tmp_path, monkeypatch):
    """With that port swapped for the stand-in's."""
    command = "openssl req -x509 -nodes -subj /CN=localhost -keyout both.pem -out both.pem"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    with closing(MailServer()) as mailer, ThreadPoolExecutor(1) as pool:
        mailer.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        mailer.tls.load_cert_chain(tmp_path / "both.pem")
        monkeypatch.setattr(mail, "_IMPLICIT_TLS", mailer.port)
        services = Services(mail=f"mailtos://127.0.0.1:{mailer.port}?from=a@example.org&verify=no")
        message = services.message("zoe@example.org", "Zoë’s table", ["Your move."], "")
        assert pool.submit(asyncio.run, send(message)).result().sent
        assert mailer.next()[1]["Subject"] == "Zoë’s table"


@pytest.mark.parametrize("url", ["smtp://example.org", "mailtos://", "mailtos://mail.example.org"])
def test_a_mail_url_that_cannot_work_is_refused_at_the_start(url):
    with pytest.raises(Malformed, match="--mail must be"):
        Services(mail=url)


@pytest.mark.parametrize(
    ("url", "used"),
    [
        ("mailtos://zoe:p%40ss@example.org", ("example.org", 587, "starttls", "zoe", "p@ss")),
        ("mailto://zoe:pw@gmail.com", ("smtp.gmail.com", 587, "starttls", "zoe@gmail.com", "pw")),
        (
            "mailtos://a.org:465?smtp=mx.a.org&user=z+1@a.org&pass=a+b",
            ("mx.a.org", 465, "ssl", "z+1@a.org", "a+b"),
        ),
    ],
)
def test_a_mail_url_names_its_server_and_login(url, used):
    account = mail.account(url)
    assert (account.host, account.port, account.mode, account.login, account.password) == used


def test_a_bad_stored_address_and_a_service_that_hangs_touch_no_other_notice(serve, webhook):
    with closing(MailServer()) as mailer:
        url = f"mailto://127.0.0.1:{mailer.port}?from=stakes@example.org"
        server = serve("--notices", webhook.url, STAKES_MAIL=url)
        bad, hung, good = (court(server) for _ in range(3))
        for table, address in ((bad, "ann@example.org"), (good, "bo@example.org")):
            table.notify("Blue", address)
        hung.notify("Blue", f"{webhook.url}/topic")
        with closing(sqlite3.connect(server.data / "stakes.sqlite3")) as store, store:
            store.execute("UPDATE targets SET address = replace(address, 'ann', 'ann.')")
        server.restart()
        webhook.open.clear()
        for table in (hung, bad, good):
            table.move("Red", "say", text="Psst", to="Blue")
        assert mailer.next()[0] == ["<bo@example.org>"]
        assert "period" in until(lambda: bad.get("Blue", "/notices").json()["seat"]["trouble"])
        webhook.open.set()
        with closing(sqlite3.connect(server.data / "stakes.sqlite3")) as store:
            until(lambda: not store.execute("SELECT * FROM outbox").fetchall())
        assert (mailer.received.qsize(), webhook.received.qsize()) == (0, 1)


def test_ntfy_sh_gets_no_more_from_a_server_than_it_takes_in_a_day(webhook, tmp_path, monkeypatch):
    """With its host swapped for the stand-in's, and 120 topics that each have a notice."""
    ntfy = services._KNOWN["ntfy"]
    monkeypatch.setitem(services._KNOWN, "ntfy", ntfy._replace(url=lambda _: webhook.url))

    async def deliver(database):
        courier = Courier(database, Writer(database), Services(), lambda: "http://table.test")
        running = asyncio.create_task(courier.run(print))
        while len(outbox.bundles(database)) > 20:
            await asyncio.sleep(0.05)
        trouble = await courier.trial("ntfy.sh/another", "t", "T")
        running.cancel()
        return trouble

    with closing(Database(tmp_path)) as database, ThreadPoolExecutor(1) as pool:
        targets = [outbox.Target("t", seat) for seat in range(120)]
        addressed = (
            sql for target in targets for sql in target.set_address_sql(f"ntfy.sh/{target.seat}")
        )
        posted = (target.post_sql("Your move.", "") for target in targets)
        database.commit([TableRecord("t", "sealed", "T", "s").insert_sql(), *addressed, *posted])
        sending._client.cache_clear()
        assert "no more from this server" in pool.submit(asyncio.run, deliver(database)).result(60)
        sending._client.cache_clear()
    assert webhook.received.qsize() + ntfy.rate.per_second * 86_400 == pytest.approx(250)


def test_discord_is_told_who_is_calling():
    address, link = "https://discord.com/api/webhooks/1/a", "https://play.example.org/t/abc"
    agent = Services().message(address, "T", [], link).headers["User-Agent"]
    assert agent == f"DiscordBot (https://play.example.org, {version('stakes')})"


def test_discord_takes_a_thread_and_shows_words_as_they_were_typed():
    address, link = "https://discord.com/api/v10/webhooks/1/a?thread_id=22", "http://a-b.test/c_d"
    message = Services().message(address, "# Act", ["- *a* ||b|| `c`", "1. ~~d~~"], link)
    assert message.url == "https://discord.com/api/webhooks/1/a?wait=true&thread_id=22"
    assert json.loads(message.body)["content"].split("\n") == [
        r"\# Act",
        r"\- \*a\* \|\|b\|\| \`c\`",
        r"1\. \~\~d\~\~",
        link,
    ]


@pytest.mark.parametrize("letter", "*語🎲")
def test_a_long_notice_keeps_its_start_and_its_link_within_each_limit(letter):
    lines = ["Earlier.", "Your move. " + letter * 1_490]
    discord = Services().message("https://discord.com/api/webhooks/1/a", "T", lines, "link")
    discord = json.loads(discord.body)["content"]
    ntfy = json.loads(Services().message("ntfy.sh/topic", "T", lines, "link").body)["message"]
    assert len(discord) <= 2_000
    assert len(ntfy.encode()) < 4_096
    assert all("Your move." in it and it.endswith("\nlink") for it in (discord, ntfy))


def test_a_spent_daily_quota_is_waited_out(serve, webhook):
    server = serve("--notices", webhook.url)
    table = court(server)
    table.notify("Blue", f"{webhook.url}/topic")
    webhook.answers = [(429, {})] * 10
    table.move("Red", "say", text="One", to="Blue")
    with closing(sqlite3.connect(server.data / "stakes.sqlite3", isolation_level=None)) as store:
        for _ in range(10):
            webhook.next()
            hurry = "UPDATE targets SET not_before = 0 WHERE not_before > 0"
            until(lambda: store.execute(hurry).rowcount)  # noqa: B023
            table.move("Red", "say", text="Again", to="Blue")
    assert "for you" in webhook.next()["message"]
    assert table.get("Blue", "/notices").json()["seat"]["trouble"] == ""


def test_what_goes_to_discord_and_slack_pings_nobody(webhook):
    """With each service's own host swapped for the stand-in's."""

    async def send_both():
        receipts = []
        for address in ("discord.com/api/webhooks/12/a-B_c", "hooks.slack.com/services/T1/B2/c3"):
            message = Services().message(
                f"https://{address}", harmless(PINGS), [harmless(PINGS)], ""
            )
            assert message.url.startswith(f"https://{address}")
            receipts.append(
                await send(replace(message, url=webhook.url + urlsplit(message.url).path))
            )
        return receipts

    webhook.answers = [(429, {"Retry-After": "900"})]
    with ThreadPoolExecutor(1) as pool:  # the browser tests keep a loop running in this thread
        receipts = pool.submit(asyncio.run, send_both()).result()
    assert receipts == [Receipt(False, 429, 900), Receipt(True, 200)]
    assert webhook.agents[0].startswith("DiscordBot (")
    sent = {each["path"]: str(each) for each in (webhook.next(), webhook.next())}
    assert set(sent) == {"/api/webhooks/12/a-B_c", "/services/T1/B2/c3"}
    assert all("everyone" in each and not set("@<") & set(each) for each in sent.values())


@pytest.mark.parametrize(
    "address",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.evil.test/api/webhooks/1/a",
        "https://discord.com@evil.test/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/a?ping=@everyone",
        "https://discord.com/api/webhooks/1/a json://evil.test",
        "https://hooks.slack.com/services/T/B/c",
        "https://ntfy.sh/topic?email=someone",
        "https://ntfy.sh/topic\n",
        "https://ntfyXexample.org/topic",
        "https://ntfy.example.org:8/topic",
        "ntfy://evil.test/topic",
        "json://evil.test",
        "someone@example.org",
    ],
)
def test_only_what_the_operator_allows_can_be_a_target(address):
    """No connection is opened: this is the check that comes before any."""
    services = Services("discord, ntfy, https://ntfy.example.org/")
    assert (
        services.message("https://ntfy.example.org/mine", "", [], "").url
        == "https://ntfy.example.org/"
    )
    with pytest.raises(Forbidden, match="only to a Discord"):
        services.resolve(address)
