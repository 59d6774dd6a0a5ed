"""Text, JSON and TOML as people's editors save them."""

import json
import re
import tomllib
from typing import Any

from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CYRILLIC_WORD = re.compile(rb"[\xc0-\xff]{3}")
# What comes along from a chat or a terminal: code fences, and colours.
_PASTED = re.compile(r"^```\w* *$|\x1b\[[0-9;]*m", re.MULTILINE)
_RESAVE = "Save it again as UTF-8."


def decode(data: bytes, notes: list[str]) -> str:
    """The text, with plain spaces and line ends, and no byte-order mark."""
    import chardet

    # Colour codes and padding would make a short text look binary.
    sample = data.replace(b"\x1b", b" ").rstrip(b"\0\x1a")
    # In a short file, a lone “à” would be taken for a Russian word.
    likely = [*_UNICODE, "cp1252", "cp932", *["cp1251"] * bool(_CYRILLIC_WORD.search(data))]
    found = chardet.detect(sample, max_bytes=len(data) + 1, include_encodings=likely)
    if (encoding := found["encoding"]) is None:
        raise Malformed("This is not a text file. Use JSON, TOML, CSV, TSV or xlsx.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Malformed(f"Line {line} is not valid {encoding}. {_RESAVE}") from error
    if encoding.lower() not in _UNICODE:
        name = "Shift-JIS" if encoding.lower() == "cp932" else encoding
        notes.append(f"Read as {name}. If letters look wrong, save it again as UTF-8.")
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return _PASTED.sub("", text.replace("\r", "\n").replace("\xa0", " ").rstrip("\0\x1a"))


def read_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_each_once, strict=False)
    except json.JSONDecodeError as error:
        where = f"Line {error.lineno}, column {error.colno}"
        raise Malformed(f"{where}: this is not JSON. {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise Malformed("This JSON is nested too deeply, or holds an enormous number.") from error


def read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        raise Malformed(f"This is not TOML. {str(error)[:200]}.") from error


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise Malformed(f"The key {quoted(key)} is given twice in one record.")
        record[key] = value
    return record
