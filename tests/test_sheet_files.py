"""Sheets from files, through `stakes GAME check`."""

import csv
import io
import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from browsing import LAPTOP, PHONE

from stakes.cli import main

EXAMPLES = Path(__file__).parent.parent / "examples" / "sheets"
CLEAN = "name,competence,stature,toughness,skills\nDésirée,3,2,medium,Cutlass 3 STA; Discern 3\n"
ROWS = list(csv.reader(io.StringIO(CLEAN)))
NOTHING = dict.fromkeys(("competence", "prowess", "cunning", "resolve", "knowledge", "stature"), 0)
SHEET = {
    "name": "Désirée",
    "toughness": "medium",
    "attributes": NOTHING | {"competence": 3, "stature": 2},
    "skills": [
        {"name": "Cutlass", "rating": 3, "attribute": "stature"},
        {"name": "Discern", "rating": 3},
    ],
}


@pytest.fixture
def check(tmp_path, capsys):
    def run(content, *flags, name="sheets.csv", game="personae"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main([game, "check", str(tmp_path / name), "--json", *flags])
        printed = capsys.readouterr()
        return {"status": status, "notes": printed.err, **json.loads(printed.out or "{}")}

    return run


def workbook(*tabs, merge=None):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append(row)
    if merge:
        tab.merge_cells(merge)
    book.save(saved)
    return saved.getvalue()


MESSY = {
    "clean.csv": CLEAN,
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "unmarked16.csv": CLEAN.encode("utf-16-be"),
    "windows.csv": CLEAN.encode("cp1252"),
    "mac.csv": CLEAN.replace("\n", "\r").replace("é", "e\u0301"),
    "semicolons.csv": CLEAN.replace(",", ";").replace(";3;", ";3,0;"),
    "hinted.csv": "sep=|\n" + CLEAN.replace(",", "|"),
    "spaced.csv": ' NAME , Com,STA ,Toughness, Skills,,\n\n,,,\n Désirée\u00a0, 3.0 ,2, MEDIUM , "Cutlass  3 (sta) ; discern 3;" \n',
    "titled.csv": "Foes of the harbour, act 2\nName\n\n" + CLEAN + CLEAN.splitlines()[0] + ",\n# more to come",
    "pasted.csv": "```csv\n" + CLEAN.replace("Désirée,3", "\x1b[32mDésirée\x1b[0m,3.00E+00") + "```",
    "dashed.csv": CLEAN.replace("Cutlass 3 STA", "Cutlass - 3 STA").replace("Discern 3", "Discern x3") + "# Old Orc,1,1",
    "bracketed.csv": CLEAN.replace("name,competence", "Character Name,Competence (COM)").replace("3 STA", "(STA) 3"),
    "markdown.txt": "|" + CLEAN.replace(",", "|").replace("\nD", "\n|---|:--|\n|D"),
    "keyed.toml": '["Désirée"]\ncom = 3\nsta = 2\ntoughness = "medium"\nskills = "Cutlass 3 STA; Discern 3"',
    "book.xlsx": workbook([["Notes", "=1+1"]], [["Foes"], [], ROWS[0], ["Désirée", 3.0, "2", *ROWS[1][3:]]]),
    "misnamed.csv": workbook(ROWS),
    "one.json": json.dumps(SHEET).encode("utf-16"),
    "list.txt": json.dumps([SHEET]),
    "checked.json": json.dumps({"sheets": [SHEET], "problems": []}),
    "flat.toml": '[[foe]]\nName = "Désirée"\nCOM = 3\nSTA = "2"\ntoughness = "Medium"\nskills = ["Cutlass 3 STA", "Discern 3"]',
}  # fmt: skip


@pytest.mark.parametrize("name", MESSY)
def test_a_messy_file_gives_the_same_sheet_as_a_clean_one(check, name):
    found = check(MESSY[name], name=name)
    assert (found["problems"], found["sheets"], found["status"]) == ([], [SHEET], 0)


FAULTY = [
    (CLEAN.replace(",3,", ",three,"), "Row 2, column B (“competence”): this must be a whole number, not “three”."),
    (CLEAN.replace(",3,", ",1.000,"), "Row 2, column B (“competence”): this must be a whole number"),
    (CLEAN.replace(",3,", ",-1,"), "must be 0 or more"),
    (CLEAN.replace("medium", "tough"), "column D (“toughness”): this must be major, medium or minor"),
    (CLEAN.replace("stature", "statue"), "column C: “statue” is not a column of this game. Did you mean “stature”?"),
    (CLEAN.replace("stature", "COM"), "Row 1, column C: there are two columns for “competence”."),
    (CLEAN.replace("STA;", "STR;"), "column E (“skills”): item 1 attribute must be competence"),
    (CLEAN.replace("STA;", "STA"), "column E (“skills”): this cannot be read at “Cutlass 3 STA Discern 3”"),
    (CLEAN.replace("3 STA", "2.5 STA"), "cannot be read at “Cutlass 2.5 STA”"),
    (CLEAN.replace(" STA", ""), "needs an attribute for “Cutlass”"),
    (CLEAN.replace(";", ","), "Row 2, column F: “Discern 3” has no heading."),
    (CLEAN.replace("Désirée", ""), "Row 2, column A (“name”): this is missing."),
    (CLEAN.replace("Désirée", '"Désirée'), "Row 2 cannot be read. Is a quotation mark left open"),
    (CLEAN + "DÉSIRÉE", "Row 3, column A (“name”): this repeats “DÉSIRÉE”. See row 2."),
    (CLEAN.replace("Cutlass 3 STA; Discern 3", "Discern 3 / Cutlass 3 STA"), "cannot be read at"),
    (CLEAN.replace("Cutlass 3 STA; Discern 3", '"Discern, Cutlass 3 STA"'), "cannot be read at"),
    (CLEAN + "skills,name\nBite 2 STA,Dog", "Row 3: this is a second header."),
    (CLEAN + "#REF!,1", "Row 3, column A holds the error #REF!."),
    ("Ann,1,1,minor,Bite 2 STA\n" + CLEAN, "Row 1 looks like a character, but is above the header."),
    (CLEAN + "Grand Total,3,2", "Row 3: this looks like a row of totals."),
    (CLEAN.encode() + "Zoë".encode("cp1252"), "Line 3 is not valid utf-8"),
    (CLEAN.splitlines()[1], "No row names the columns."),
    ("name,skills\nA,Strke 3 STA", "Did you mean “Strike”?"),
    ("name,skills\nA,Defense 3 STA", "Did you mean “Defend”?"),
    ("name,enhancements\nA,Quick (folow up)", "Did you mean “follow up”?"),
    ("name,enhancements\nA,Lucky (may reroll a failure)", "Did you mean “reroll”?"),
    ("name,enhancements\nA,Axe (Strike)", "Say what it does"),
    ("name,enhancements\nA,Eyes: see at night; Even in fog", "may be a trait or more words"),
    ('name,enhancements\nA,"Axe (bonus 1, hits 1)"', "one effect"),
    ("name,hidden\nA,maybe", "column B (“hidden”): this must be yes, no, hidden or visible"),
    ('{"title": "A game", "authors": [{"name": "Someone"}], "moves": {"a": {}}}', "not look like a roster"),
    ('{"scripts": {}, "config": {}}', "not look like a roster"),
    ("", "There are no sheets in this file."),
    ((EXAMPLES.parents[1] / "docs" / "pictures" / "phones.png").read_bytes(), "not a text file"),
    (workbook(ROWS)[:900], "damaged"),
    (workbook([ROWS[0], ["Zoë", "=1+2"]]), "Row 2, column B holds a formula with no saved result"),
    ('{"name": "A", "skils": []}', "Sheet 1 (“A”): “skils” is not known here. Did you mean “skills”?"),
    ('{"name": "A", "name": "B"}', "“name” is given twice"),
    ('{"name": "A",\n}', "Line 2, column 1: this is not JSON."),
    ("[" * 100_000, "nested too deeply"),
    ('name = "A"\nname = "B"', "This is not TOML."),
]  # fmt: skip


@pytest.mark.parametrize(("content", "problem"), FAULTY, ids=range(len(FAULTY)))
def test_a_fault_is_named_with_its_place(check, content, problem):
    found = check(content, name="sheets")
    assert found["status"] == 1
    assert problem in " ".join(found["problems"])


def test_a_cell_merged_downward_counts_for_each_row(check):
    found = check(workbook([["name", "toughness"], ["A", "minor"], ["B"]], merge="B2:B3"))
    assert [sheet["toughness"] for sheet in found["sheets"]] == ["minor", "minor"]


def test_what_is_past_a_limit_is_refused_by_name(check):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", b" " * 11_000_000)
    for content, limit in (
        (b" " * 5_000_001, "5 MB"),
        ("name\n" + "\n".join(map(str, range(1001))), "1,000 sheets"),
        (bomb.getvalue(), "10 MB"),
    ):
        found = check(content)
        assert found["status"] == 2
        assert limit in found["notes"]


def test_creation_rules_apply_only_to_players_under_the_house_rules_given(check, tmp_path):
    assert "must total exactly 10" in check(CLEAN, "--player")["problems"][0]
    assert "exactly 12" in check(CLEAN, "--player", "--rule", "creation_points=12")["problems"][0]
    (tmp_path / "house.toml").write_text('creation = "free"')
    assert check(CLEAN, "--player", "--rules", str(tmp_path / "house.toml"))["status"] == 0
    assert "Did you mean “creation”?" in check(CLEAN, "--rule", "craetion=free")["notes"]


def test_starflower_has_two_kinds_of_row(check):
    found = check("Name;Profession;Qualities\nNib;Page\nWren;;Quick; Rude;quick", game="starflower")
    assert found["sheets"] == [
        {"name": "Nib", "profession": "Page"},
        {"name": "Wren", "qualities": ["Quick", "Rude"]},
    ]
    both = check("name,profession,qualities\nNib,Page,Small", game="starflower")
    assert "Row 2, column C (“qualities”): this cannot stand beside" in both["problems"][0]
    assert (
        "only the GM"
        in check("name,other\nNib,Small", "--player", game="starflower")["problems"][0]
    )


@pytest.mark.parametrize(
    ("game", "name", "flags"),
    [
        ("personae", "sentinel.json", ["--player"]),
        ("personae", "duellist.toml", ["--player"]),
        ("personae", "foes.csv", []),
        ("starflower", "court.csv", []),
        ("starflower", "claimants.toml", ["--player"]),
    ],
)
def test_examples_go_in_and_come_out_the_same(server, check, game, name, flags):
    content = (EXAMPLES / name).read_bytes()
    sheets = check(content, *flags, name=name, game=game)["sheets"]
    table, seat = server.table(game, "GM", "Red"), "Red" if flags else "GM"
    read = server.http.post(
        f"{table.path}/sheets?filename={name}", content=content, headers=table.auth(seat)
    )
    assert (read.json()["sheets"], read.json()["problems"]) == (sheets, [])
    table.move(seat, "import", sheets=sheets, hidden=not flags)
    assert check(table.get(seat, "/sheets").content, name="out.json", game=game)["sheets"] == sheets
    assert table.get("Red", "/sheets").json() == (sheets if flags else [])
    assert (
        table.send(seat, "import", sheets=[{**sheets[0], "name": "New"}, sheets[0]]).status_code
        == 409
    )
    assert len(table.get(seat, "/sheets").json()) == len(sheets)


def test_a_gms_own_columns_go_into_the_secret_notes(check):
    found = check("name,STA,Player,Remarks,Status,secret notes\nOrc,2,Sam,-,#N/A,Owes the duke")
    assert found["sheets"][0]["secret_notes"] == "Player: Sam\nStatus: #N/A\nOwes the duke"
    assert "“Player”, “Remarks” and “Status” goes into the secret notes" in found["notes"]
    assert "Did you mean “stature”?" in check("name,Statrue\nOrc,2")["problems"][0]
    assert "“res”" not in check('{"name": "A", "Remarks": ""}', name="a.json")["problems"][0]


def test_traits_are_read_from_cells(check):
    found = check(
        "name\tskills\tcom\tenhancements\tpreternae\nImp\tHex 3 RES\t—\t"
        "Hide (armour 1); Knack (bonus +2, Hex, superior); Night eyes (sees in the dark)\t"
        "Bolt (Hex, 2 hits, 1 target, once a scene): it crackles"
    )
    assert found["sheets"][0]["enhancements"] == [
        {"name": "Hide", "effect": "armour"},
        {"name": "Knack", "effect": "bonus", "amount": 2, "skill": "Hex", "superior": True},
        {"name": "Night eyes", "text": "sees in the dark"},
    ]
    assert found["sheets"][0]["preternae"] == [
        {
            "name": "Bolt",
            "skill": "Hex",
            "hits": 2,
            "targets": 1,
            "limit": "scene",
            "text": "it crackles",
        }
    ]
    for cell in ("Axe +2", "Plate: armour 2", "Axe (+2 Strike)", "A (armour 1), B (armour 1)"):
        assert "cannot be read at" in check(f'name,enhancements\nA,"{cell}"')["problems"][0]


def test_what_is_marked_as_secret_never_comes_in_as_public(check):
    found = check("Name,Qualities (secret),Revealed\nSpy,Poisoner,\nNib,,✓", game="starflower")
    assert found["sheets"][0] == {"name": "Spy", "secret_qualities": ["Poisoner"]}
    assert "hidden: Spy\n" in found["notes"]
    book = openpyxl.load_workbook(io.BytesIO(workbook([["name", "Notes", "Gear (GM)"], [*"ABC"]])))
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[2].hidden = True
    book.save(file := io.BytesIO())
    found = check(file.getvalue())
    assert found["sheets"] == [{"name": "A", "secret_notes": "Notes: B\nGear (GM): C"}]
    assert found["hidden"] == ["A"]


@pytest.mark.parametrize(
    "roster",
    [
        "name,Visibility\nOrc,\nSpy,hidden",
        "name,Visibility\nOrc,Public\nSpy,GM only",
        "name,Starts hidden\nOrc,no\nSpy,Yes",
        "name,GM only\nOrc,Owes the duke\nSpy,x",
        "name,Status\nOrc,Has a hidden dagger\nSpy,Hidden",
        "name,hidden\nOrc,visible\nSpy,hidden",
        "name,Visible to players?\nOrc,TRUE\nSpy,FALSE",
        'name,Tags\nOrc,brute\nSpy,"boss, hidden until act 2"',
        "name,Known to players?\nOrc,yes\nSpy,not yet",
        "name,Met?\nOrc,Y\nSpy,N",
        "name,Status\nOrc,alive\nSpy,not met",
        "name;Versteckt\nOrc;nein\nSpy;ja",
        "name;Sichtbar\nOrc;WAHR\nSpy;FALSCH",
        "name,STA\nOrc,1\nSecret bosses,\nSpy,1",
        "name\nOrc\nSpy (hidden)",
        "name,STA\nOrc,1\nHidden foes,\nSpy,1",
        '[{"name": "Orc"}, {"name": "Spy", "visibility": "hidden"}]',
        '{"sheets": [{"name": "Orc"}, {"name": "Spy"}], "problems": [], "hidden": ["Spy"]}',
    ],
)
def test_whatever_looks_like_a_mark_of_hiding_is_honoured(check, roster):
    found = check(roster, name="roster")
    assert ([sheet["name"] for sheet in found["sheets"]], found["hidden"]) == (
        ["Orc", "Spy"],
        ["Spy"],
    )


def test_a_comment_on_a_cell_is_said_to_be_passed_over(check):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "name", "Orc"
    book.active["A2"].comment = openpyxl.comments.Comment("Owes the duke", "GM")
    book.save(file := io.BytesIO())
    assert "Comments on cells are passed over" in check(file.getvalue())["notes"]


def test_saving_every_sheet_keeps_who_is_hidden(server, check):
    table = server.table("personae", "GM", "Red")
    sheets = [{"name": "Orc"}, {"name": "Spy"}]
    assert table.send("GM", "import", sheets=sheets, hiding=["Spyy"]).status_code == 409
    table.move("GM", "import", sheets=sheets, hiding=["SPY"])
    assert check(table.get("GM", "/sheets").content, name="saved.json")["hidden"] == ["Spy"]


@pytest.mark.parametrize(
    ("cell", "traits"),
    [
        ("Quick (followup)", [{"name": "Quick", "effect": "follow_up"}]),
        ("Lucky (re-roll)", [{"name": "Lucky", "effect": "reroll"}]),
        ("Keen (extra die)", [{"name": "Keen", "effect": "dice"}]),
        ("Keen (+2 dice; superior)", [{"name": "Keen", "effect": "dice", "amount": 2, "superior": True}]),
        (
            "Eyes: see at night; even in fog; Mail (armor)",
            [{"name": "Eyes", "text": "see at night; even in fog"}, {"name": "Mail", "effect": "armour"}],
        ),
    ],
)  # fmt: skip
def test_a_trait_is_read_however_its_effect_is_spelt(check, cell, traits):
    assert check(f'name,enhancements\nA,"{cell}"')["sheets"][0]["enhancements"] == traits


def test_a_skill_that_only_looks_like_a_slip_can_be_quoted(check):
    found = check("name\tskills\nA\tSteal 2 CNG; Seduce 3 RES; “Stride” 2 STA")
    assert [skill["name"] for skill in found["sheets"][0]["skills"]] == [
        "Steal",
        "Seduce",
        "Stride",
    ]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("shift_jis", ["山賊の頭", "ゴブリン"]),
        ("cp1251", ["Разбойник", "Старый гоблин"]),
        ("cp1250", ["Żołnierz Świętosław", "Łucznik z Gdańska", "Wiedźma"]),
        ("cp1250", ["Loupežník Řehoř", "Čarodějnice", "Starý průvodce"]),
        ("cp1253", ["Ληστής", "Γέρος φύλακας"]),
        ("cp1254", ["Eşkıya başı", "Yaşlı büyücü", "Dağ muhafızı"]),
        ("gbk", ["山贼首领", "哥布林战士", "年老的守卫"]),
        ("big5", ["山賊首領", "哥布林戰士", "年老的守衛"]),
        ("cp949", ["산적 두목", "늙은 경비병"]),
        ("cp1252", ["Zoë", "Éowyn"]),
        ("cp1252", ["Hélène à Paris", "Gardien du château"]),
        ("cp1252", ["Søren’s dog"]),
        ("cp1252", ["Jürgen Groß"]),
    ],
)
def test_files_saved_in_a_local_code_page(check, encoding, names):
    found = check("\n".join(["name", *names]).encode(encoding))
    assert [sheet["name"] for sheet in found["sheets"]] == names
    assert "Read as" in found["notes"]


def test_the_gm_chooses_the_language_of_a_file_that_could_be_either(
    server, person, check, tmp_path
):
    (file := tmp_path / "foes.csv").write_bytes("name\nMałgosia".encode("cp1250"))
    assert check(file.read_bytes(), "--encoding", "cp1252")["sheets"] == [{"name": "Ma³gosia"}]
    assert "not an encoding" in check(file.read_bytes(), "--encoding", "polish")["problems"][0]
    gm = person(PHONE).sits(table := server.table("personae", "GM", "Red"), "GM")
    gm.menu("Import from a file")
    gm.front.get_by_label("A file of sheets").set_input_files(file)
    for language, name in (("Greek", "Ma³gosia"), ("Central European", "Małgosia")):
        gm.front.get_by_label("choose the file’s language").select_option(label=language)
        gm.sees(name, ".roster")
    gm.look("import-language")
    gm.send()
    gm.sees("Małgosia waits in the wings")
    assert "gosia" not in table.get("Red", "/log").text


def test_a_pivot_table_that_openpyxl_cannot_read_is_left_alone(check):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/pivotTable"
    with zipfile.ZipFile(file := io.BytesIO(workbook(ROWS)), "a") as book:
        book.writestr(
            "xl/worksheets/_rels/sheet1.xml.rels",
            f'<Relationships><Relationship Id="a" Type="{kind}" Target="/pivot.xml"/></Relationships>',
        )
        book.writestr("pivot.xml", "<pivotTableDefinition/>")
    with pytest.raises(TypeError):
        openpyxl.load_workbook(file)
    assert check(file.getvalue())["sheets"] == [SHEET]


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_gm_chooses_tabs_and_matches_columns(server, person, tmp_path, device):
    foes = [
        ["Who", "Statrue", "Hidden", "Owes", "Row"],
        ["Orc", 2, "no", "Gold", 1],
        ["Spy", 1, "x"],
    ]
    (tmp_path / "npcs.xlsx").write_bytes(workbook(ROWS, foes))
    gm = person(device).sits(table := server.table("personae", "GM", "Red"), "GM")
    gm.menu("Import from a file")
    gm.front.get_by_label("A file of sheets").set_input_files(tmp_path / "npcs.xlsx")
    gm.sees("Désirée", ".roster")
    gm.front.get_by_text("Tabs and columns").click()
    for tab, then in (("Sheet1", "no “name” column"), ("Sheet", "Did you mean “stature”?")):
        gm.tap(tab)
        gm.sees(then, "#sheet")
    for heading, meaning in (("Who", "name"), ("Statrue", "stature"), ("Row", "left out")):
        gm.front.locator(".matches label", has_text=re.compile(f"^{heading}")).locator(
            "select"
        ).select_option(label=meaning)
    gm.sees("Owes: GoldOnly youSpy (marked hidden)", ".roster")
    gm.tap("Show all but the marked")
    gm.sees("Owes: GoldEveryoneSpy (marked hidden)", ".roster")
    gm.look("import-matched")
    gm.send()
    gm.sees("Orc")
    assert [each["name"] for each in table.get("GM", "/sheets").json()] == ["Orc", "Spy"]
    assert "Spy" not in table.get("Red").text
