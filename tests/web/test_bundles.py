"""What a page loads: few files, kept for good, and never an old one."""

import re
import shutil
from pathlib import Path

import pytest
from browsing import PHONE
from serving import court

import stakes


def test_a_table_loads_a_few_files_which_are_compressed_and_kept(server):
    table = court(server)
    page = server.http.get(f"/t/{table.id}", headers=table.auth("Red"))
    addresses = set(re.findall(r'"(/bundles/[^"]+)"', page.text))
    assert (page.headers["content-encoding"], len(addresses)) == ("gzip", 4)
    for address in addresses:
        packed, plain = (
            server.http.get(address, headers={"Accept-Encoding": way}) for way in ("gzip", "")
        )
        assert (packed.content, "content-encoding" in plain.headers) == (plain.content, False)
        assert "immutable" in packed.headers["cache-control"]
    assert "no-cache" in server.http.get("/bundles/old/base.css").headers["cache-control"]
    assert server.http.get("/bundles/old/%2E%2E/app.py").status_code == 404


@pytest.mark.parametrize(
    "path", ["/t/{}/invitation", "/join/{}/{invite}", "/api/tables/{}", "/api/tables/{}/export"]
)
def test_what_can_hold_a_token_is_not_compressed(server, path):
    table = court(server)
    answer = server.http.get(path.format(table.id, invite=table.invite), headers=table.auth("GM"))
    assert (len(answer.content) > 500, answer.headers.get("content-encoding")) == (True, None)


def test_no_page_that_is_compressed_holds_a_token_or_a_key(own_server):
    table, key = court(own_server), {"Authorization": f"Bearer {own_server.key}"}
    pages = [own_server.http.get(path, headers=key) for path in ("/", "/lab", "/rulebooks")]
    pages += [
        own_server.http.get(f"/t/{table.id}{end}", headers=table.auth("GM"))
        for end in ("", "/update")
    ]
    assert {page.headers["content-encoding"] for page in pages} == {"gzip"}
    secrets = own_server.key, table.invite, *table.tokens.values()
    assert not [secret for secret in secrets for page in pages if secret in page.text]


def test_a_page_that_is_open_through_an_upgrade_takes_the_new_scripts(own_server, person, tmp_path):
    red = person(PHONE).sits(court(own_server), "Red")
    red.type("Say something", "Half a thought")
    upgraded = shutil.copytree(Path(stakes.__file__).parent, tmp_path / "upgraded" / "stakes")
    with (upgraded / "web/static/dom.js").open("a") as script:
        script.write("window.isUpgraded = true;\n")
    own_server.environment["PYTHONPATH"] = str(upgraded.parent)
    own_server.restart()
    red.page.wait_for_function("() => window.isUpgraded")
    assert red.page.locator("#talk textarea").input_value() == "Half a thought"
