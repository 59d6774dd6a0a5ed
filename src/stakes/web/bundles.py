"""A page's scripts or styles as one file, so that a slow connection asks once and keeps it.

They are joined as the server runs, so there is no build step and no copy to go stale. A bundle's
address holds a digest of every file, so an upgrade changes it.
"""

import gzip
import posixpath
import re
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path

_FOLDER = Path(__file__).parent / "static"
_COMMENTS_AND_INDENTS = re.compile(r"^ *(/\*(?s:.*?)\*/\s*|//.*\n)?", re.MULTILINE)
_IMPORT = re.compile(r'^import (?:(?:(\{[\w\s,]+\})|\* as (\w+)) from )?"([\w./]+)";', re.MULTILINE)
_EXPORT = re.compile(
    r"^export (?:\{ (\w+) \};|(?=(?:const|class|(?:async )?function) (\w+)))", re.MULTILINE
)


@cache
def sources() -> dict[str, str]:
    """Return the text of each script, style sheet and drawing, by its name."""
    files = (file for file in _FOLDER.rglob("*") if file.suffix in (".js", ".css", ".svg"))
    return {file.relative_to(_FOLDER).as_posix(): file.read_text("utf-8") for file in sorted(files)}


@cache
def digest() -> str:
    return sha256(repr(sources()).encode()).hexdigest()[:12]


def address(*names: str) -> str:
    return f"/bundles/{digest()}/{','.join(names)}"


@lru_cache(maxsize=64)
def compressed(names: tuple[str, ...]) -> bytes:
    return gzip.compress(joined(names))


def joined(names: tuple[str, ...]) -> bytes:
    parts: dict[str, str] = {}
    for name in names:
        if name.endswith(".js"):
            _add_module(name, parts)
        else:
            parts[name] = _COMMENTS_AND_INDENTS.sub("", sources()[name])
    return "".join(parts.values()).encode()


def _add_module(name: str, modules: dict[str, str]) -> str:
    """Add a module after all that it imports, and return the constant that holds its exports.

    Each becomes a function that is called at once. Any other form of import or export is left as
    it is, which is then a syntax error on every page that has it.
    """

    def imported(statement: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[3]))
        exports, names = _add_module(path, modules), statement[1] or statement[2]
        return f"const {names} = {exports};" if names else ""

    constant = "$" + re.sub(r"\W", "$", name)
    if name not in modules:
        body = _IMPORT.sub(imported, _COMMENTS_AND_INDENTS.sub("", sources()[name]))
        exported = ", ".join(map("".join, _EXPORT.findall(body)))
        body = _EXPORT.sub("", body)
        modules[name] = f"const {constant} = (() => {{\n{body}return {{ {exported} }};\n}})();\n"
    return constant
