"""Text, JSON and TOML as people's editors save them."""

import codecs
import json
import re
import tomllib
from typing import Any, NamedTuple

from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LANGUAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
"""Each language's name, by the code page in which Windows saves it."""
# What comes along from a chat or a terminal: code fences, and colours.
_PASTED = re.compile(r"^```\w* *$|\x1b\[[0-9;]*m", re.MULTILINE)


class Decoded(NamedTuple):
    text: str
    """The text, with plain spaces and line ends, and no byte-order mark."""
    encoding: str


def decode(data: bytes, encoding: str = "") -> Decoded:
    """Return a file's text, in the encoding that is named or else the likeliest."""
    import chardet

    candidates = [*UNICODE, *LANGUAGES]
    name = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates)["encoding"]
    )
    if name is None:
        raise Malformed("This is not a text file. Use JSON, TOML, CSV, TSV or xlsx.")
    try:
        text = data.decode(name)
    except LookupError as error:
        detail = f"{quoted(name)} is not an encoding. Choose from utf-8, {', '.join(LANGUAGES)}."
        raise Malformed(detail) from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Malformed(f"Line {line} is not valid {name}. Save it again as UTF-8.") from error
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = _PASTED.sub("", text.replace("\r", "\n").replace("\xa0", " ").rstrip("\0\x1a"))
    return Decoded(text, codecs.lookup(name).name)


def read_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeated_keys, strict=False)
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


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise Malformed(f"The key {quoted(key)} is given twice in one record.")
        record[key] = value
    return record
