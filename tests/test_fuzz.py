"""Whatever comes in, the answer is a result or a refusal."""

import io
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from zipfile import ZipFile

import msgspec
import openpyxl
import pytest
from fuzzing import MORE, Fuzzed

import stakes
from stakes.catalogue import find_game
from stakes.dice.typed_rolls import roll
from stakes.files import table_files
from stakes.files.sheet_files import read_sheets
from stakes.store import tables, transfer
from stakes.store.database import Database

SHEETS = Path(__file__).parents[1] / "examples" / "sheets"
SPLICES = [
    b"",
    b"\0",
    b"\xff\xfe",
    b'"',
    b",",
    b"\n",
    b"[",
    b"{",
    b"-1",
    b"9" * 5000,
    b"1e999",
    b"null",
    b"[]",
    b"0",
]


def mutated(data, random):
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(data) + 1), random.randrange(len(data) + 1)
        splice = random.choice([*SPLICES, data[other : other + 20], random.randbytes(1)])
        data = data[:at] + splice + data[at + random.choice([0, 1, 1, 8]) :]
    return data


def outcomes(attempts):
    counted = Counter()
    for attempt in attempts:
        try:
            counted[bool(attempt())] += 1
        except stakes.Refusal as refusal:
            assert refusal.detail.isprintable()
            counted[False] += 1
    return counted


def test_the_dice_notation():
    random = Random(1)
    pieces = [
        "1",
        "2",
        "3",
        "0",
        "d",
        "d6",
        "2d4",
        "d%",
        "dF",
        "kh",
        "kl",
        "k",
        "dl",
        "dh",
        "!",
        "!!",
        "ro",
        "rr",
        "r",
        "cs",
        ">",
        ">=",
        "<",
        "=",
        "+",
        "-",
        "*",
        "/",
        "(",
        ")",
        "{",
        "}",
        ",",
        "vs",
        "999999",
        "²",
        "٣",
        "−",
    ]
    written = ["".join(random.choices(pieces, k=random.randint(1, 7))) for _ in range(3_000 * MORE)]
    rolled = outcomes(lambda each=each: roll(each, random) for each in written)
    counted = outcomes(
        lambda each=each: stakes.odds(each, 2) for each in written if "999" not in each
    )
    assert min(rolled[True], rolled[False], counted[True]) > 50


def test_sheet_files():
    random, book, saved = Random(1), openpyxl.Workbook(), io.BytesIO()
    for row in (["name", "sta", "skills"], ["Ada", 2, "Hit 3 STA"]):
        book.active.append(row)
    book.save(saved)

    def workbook():
        with ZipFile(saved) as whole, ZipFile(out := io.BytesIO(), "w") as spoilt:
            part = random.choice(whole.namelist())
            for name in whole.namelist():
                spoilt.writestr(
                    name, mutated(whole.read(name), random) if name == part else whole.read(name)
                )
        return out.getvalue()

    files = [
        (f.name, mutated(f.read_bytes(), random)) for f in sorted(SHEETS.iterdir()) * 80 * MORE
    ]
    files += [
        ("a.xlsx", each)
        for _ in range(40 * MORE)
        for each in (workbook(), mutated(saved.getvalue(), random))
    ]
    counted = outcomes(
        lambda game=game, file=file: (
            read_sheets(game.sheets, file[1], file[0], game.start.rules, False).sheets
        )
        for game in map(find_game, ("personae", "starflower"))
        for file in files
    )
    assert min(counted[True], counted[False]) > 50


@pytest.mark.parametrize("game", ["personae", "starflower"])
def test_table_files_even_with_a_true_checksum(game, tmp_path):
    random, play, database = Random(1), Fuzzed(game, 0), Database(tmp_path)
    for _ in range(60):
        play.step()
    lines = b"\n".join(map(msgspec.json.encode, play.log.entries))
    files = [
        table_files.write(game, "whole", mutated(lines, random).split(b"\n"))
        for _ in range(300 * MORE)
    ]
    files += [
        mutated(table_files.write(game, "whole", lines.split(b"\n")), random)
        for _ in range(100 * MORE)
    ]
    counted = outcomes(lambda file=file: transfer.restore(database, file) for file in files)
    assert counted[False] > counted[True] == len(tables.listing(database)) > 0
    database.close()


def test_schemathesis_finds_no_server_error(serve, tmp_path):
    server = serve("--notices", "none")
    table = server.table("personae", "GM", "Red")
    table.move("GM", "quick_start")
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.table" = "{table.id}"\n')
    flags = (
        f"run {server.url}/openapi.json --seed 1 --max-examples {8 * MORE} --phases fuzzing "
        "--checks not_a_server_error,status_code_conformance --exclude-method DELETE "
        "--suppress-health-check all --generation-database none"
    )
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        *flags.split(),
        "-H",
        f"Authorization: Bearer {table.tokens['GM']}",
    ]
    ran = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"NO_PROXY": "*"}
    )
    assert ran.returncode == 0, ran.stdout[-3000:] + ran.stderr
    assert "Tested: 24" in ran.stdout, ran.stdout
