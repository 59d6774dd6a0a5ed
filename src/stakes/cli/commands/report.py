"""`stakes report`."""

import shlex

from stakes.cli import terminal
from stakes.cli.inputs import read_file, writable, write_file
from stakes.cli.parser import Parser
from stakes.files import table_files
from stakes.lab import real_play
from stakes.lab.report_file import html


def run(parser: Parser, words: list[str]) -> int:
    parser.add_argument("file", metavar="FILE", help="a table's file, as exported or downloaded")
    parser.add_argument("--report", metavar="FILE.html", help="also write a page with charts")
    parser.add_argument("--json", action="store_true", help="print JSON")
    flags = parser.parse_args(words)
    page = flags.report and writable(flags.report)
    file = table_files.read(read_file(flags.file, table_files.FILE_BYTES))
    report = real_play.report(file)
    terminal.show(report._replace(plots=()), flags.json)
    if page:
        command = shlex.join(["stakes", "report", *words])
        write_file(page, html(f"A real table of {file.game.title}", command, report))
    return 0
