"""A host has their own tables, rulebooks and house rules, and nobody else's."""

import pytest

from stakes.service.rooms import TABLES_A_HOST

OPENING = {"game": "sealed", "name": "Test", "host": "GM"}
BOOK = 'title = "Mine"\n[moves.Go]\nroll = "1d6"'


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def shared(serve):
    server = serve("--public-url", "https://play.example.org")
    server.operator = bearing(server.key)
    for name in ("ann", "bo"):
        made = server.http.post("/api/hosts", json={"name": name}, headers=server.operator)
        assert made.json()["link"] == f"https://play.example.org/host#{made.json()['token']}"
        setattr(server, name, bearing(made.json()["token"]))
    return server


def test_a_host_sees_only_their_own(shared):
    http, ann, bo = shared.http, shared.ann, shared.bo
    table = http.post("/api/tables", json=OPENING | {"name": "Hers"}, headers=ann).json()["table"]
    http.post("/rulebooks/save", json={"text": BOOK}, headers=ann)
    http.post("/lab/rules", json={"game": "sealed", "name": "Lean", "rules": {}}, headers=ann)
    question = {"study": "rulebook-playtest", "values": {"sessions": 1}, "rulebook": "Mine"}
    question["of"] = http.get("/lab?rulebook=Mine", headers=ann).headers["location"].split("=")[-1]
    for headers, is_hers in ((ann, True), (bo, False)):
        pages = http.get("/", headers=headers).text + http.get("/host", headers=headers).text
        assert [words in pages for words in ("Hers", "Mine", "Lean")] == [is_hers] * 3
        for method, path in (
            ("GET", "/rulebooks?title=Mine"),
            ("GET", "/rulebooks/versions?title=Mine"),
            ("POST", "/lab/answer"),
            ("POST", f"/host/tables/{table}/seat"),
        ):
            assert http.request(method, path, json=question, headers=headers).is_success == is_hers
    assert not http.post(f"/host/tables/{table}/delete", headers=bo).is_success
    for path in ("/api/hosts", "/operator/backup", f"/operator/tables/{table}"):
        assert http.get(path, headers=ann).status_code == 401


def test_a_revoked_hosts_table_plays_on_and_is_theirs_if_they_come_back(shared):
    http, operator = shared.http, shared.operator
    opened = http.post("/api/tables", json=OPENING, headers=shared.ann).json()
    assert http.delete("/api/hosts/Ann", headers=operator).is_success
    assert http.get("/api/hosts", headers=operator).json() == {
        "hosts": [{"name": "bo", "tables": 0}]
    }
    assert http.post("/api/tables", json=OPENING, headers=shared.ann).status_code == 401
    assert http.get(f"/api/tables/{opened['table']}", headers=bearing(opened["token"])).is_success
    again = bearing(http.post("/api/hosts", json={"name": "Ann"}, headers=operator).json()["token"])
    assert opened["table"] in http.get("/host", headers=again).text
    assert again["Authorization"].split()[1].encode() not in shared.stored()


def test_a_host_has_a_quota_of_tables(shared):
    for _ in range(TABLES_A_HOST):
        table = shared.http.post("/api/tables", json=OPENING, headers=shared.ann).json()["table"]
    refused = shared.http.post("/practice/sealed", headers=shared.ann)
    assert f"{TABLES_A_HOST} tables" in refused.json()["detail"]
    shared.http.post(f"/host/tables/{table}/delete", headers=shared.ann)
    assert shared.http.post("/api/tables", json=OPENING, headers=shared.ann).is_success
