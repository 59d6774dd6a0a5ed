"""A store or a backup that has lost one of its ends, or a part of its write-ahead log."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from damaging import PAGE, STORE, as_operator, contents, spoil, zero
from serving import court, photo
from standing_in import Webhook


@pytest.fixture
def late_joiner(serve):
    """A server, and its table. The last to join has a token and an address for notices."""
    with closing(Webhook()) as hook:
        table = court(server := serve("--notices", hook.url))
        for number in range(20):
            table.move("Red", "say", text=f"Post {number}. {'word ' * 120}")
        table.tokens["Late"] = table.join("Late").json()["token"]
        assert table.notify("Late", f"{hook.url}/topic").is_success
        yield server, table


def seats_with_rows(server):
    rows = contents(server.data / STORE)
    return {row[2] for row in rows["tokens"]} | {row[1] for row in rows["targets"]}


def require_seat_gone(table):
    assert table.get("Late").status_code == 401
    assert seats_with_rows(table.server) == {1, 2, 3}
    table.tokens["Next"] = table.join("Next").json()["token"]
    table.move("Red", "say", text="/w Next the seal")
    assert [table.get(seat, "/log").status_code for seat in ("Next", "Late")] == [200, 401]


def test_a_seat_that_a_restore_loses_takes_its_token_and_address_along(
    late_joiner, serve, tmp_path
):
    server, table = late_joiner
    (file := tmp_path / "download").write_bytes(
        as_operator(server, "GET", "/operator/backup").content
    )
    zero(file, file.stat().st_size // PAGE)
    table.server = new = serve()
    done = as_operator(new, "POST", "/operator/backup", content=file.read_bytes())
    assert ("is not whole" in done.text, seats_with_rows(new)) == (True, {1, 2, 3})
    require_seat_gone(table)


def test_so_does_a_seat_whose_loss_nothing_has_noticed(late_joiner):
    server, table = late_joiner
    server.kill()
    spoil(server, table, "DELETE FROM entries WHERE number >= 25")
    shutil.rmtree(server.data / "backups", ignore_errors=True)
    for file in server.data.glob("stakes.ledger*"):
        file.unlink()
    server.start()
    require_seat_gone(table)


def test_a_backup_with_no_first_page_is_restored(own_server, serve):
    table = court(own_server)
    before = table.get("Red", "/log").json()
    download = as_operator(own_server, "GET", "/operator/backup").content
    table.server = new = serve()
    done = as_operator(new, "POST", "/operator/backup", content=bytes(PAGE) + download[PAGE:])
    assert done.is_success, done.text
    assert table.get("Red", "/log").json() == before


@pytest.mark.parametrize("harm", ["bad block", "store deleted"])
def test_what_a_write_ahead_log_still_has_is_saved(own_server, run, harm):
    table, data = court(own_server), own_server.data
    own_server.stop()
    own_server.start()
    with closing(sqlite3.connect(data / STORE)) as reader:
        reader.executescript("BEGIN; SELECT * FROM tables")  # which keeps the log from emptying
        shutil.copytree(data / "backups", older := data.with_name("older"))
        for number in range(12):
            table.move("Red", "say", text=f"{number} " + "word " * (1500 if number == 8 else 20))
        table.upload("GM", photo((400, 400)))
        table.move("GM", "remove", seat="Blue")
        own_server.kill()
        shutil.copytree(data, crashed := data.with_name("crashed"))
    whole = contents(data / STORE)
    shutil.rmtree(crashed / "backups")
    older.rename(crashed / "backups")
    zero(crashed / f"{STORE}-wal", 3) if harm == "bad block" else (crashed / STORE).unlink()
    assert run(f"export Test --data {crashed}")[0] == 2  # opening it must not spoil the log
    assert "nothing is missing" in run(f"repair --data {crashed}")[1]
    assert contents(crashed / STORE) == whole
    assert not [*crashed.glob(f"{STORE}-*")]
