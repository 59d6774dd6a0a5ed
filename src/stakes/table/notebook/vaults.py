"""A folder of notes, whose links are followed as Obsidian follows them."""

import posixpath
import re
from collections.abc import Iterable
from typing import Annotated
from urllib.parse import unquote

from msgspec import Meta

from stakes.core.data import NAME_LETTERS, Data, Phrase
from stakes.core.text.names import fold, tidy
from stakes.table.notebook.embeds import embed

_NOTE = re.compile(r"\.(md|markdown|txt)\Z", re.IGNORECASE)
_PICTURE = re.compile(r"\.(jpe?g|png|gif|webp|bmp|tiff?|avif|hei[cf]|svg)\Z", re.IGNORECASE)
_LINK = re.compile(
    r"(?P<code>```(?s:.*?)```|`[^`\n]*`)"
    r"|(?P<wiki>!?)\[\[(?P<page>[^\[\]|#\n]++)(?P<within>#[^\[\]|\n]*+)?(?P<alias>\|[^\[\]\n]*+)?]]"
    r"|(?P<plain>!?)\[(?P<words>[^\[\]\n]*+)]\((?P<path><[^<>\n]++>|(?:[^()\n]|\([^()\n]*+\))++)\)"
    r"""|<img\b[^<>]{0,500}?\bsrc=["'](?P<source>[^"'<>]++)["'][^<>]{0,500}>"""
)
_ELSEWHERE = re.compile(r"#|//|[a-z][a-z\d+.-]+:(?! )", re.IGNORECASE)


class VaultFile(Data):
    path: Annotated[str, Meta(min_length=1, max_length=1_000)]
    picture: Phrase = ""
    """The picture's id, once it is uploaded."""


class Vault:
    def __init__(self, files: Iterable[VaultFile]) -> None:
        self._by_name: dict[str, dict[str, VaultFile]] = {}
        self.placed: set[str] = set()
        """The paths of the pictures that `linked` has put in place."""
        self.missing: list[str] = []
        """A sentence about each picture that a note shows and the folder lacks."""
        for file in files:
            self._by_name.setdefault(_name(file.path), {})[file.path] = file

    def title_of(self, path: str) -> str:
        """Return a note's name, with as much of its folder as tells it from its namesakes."""
        *folders, name = _NOTE.sub("", path).split("/")
        others = [
            other.split("/")[:-1] for other in self._by_name.get(_name(path), ()) if other != path
        ]
        for depth in range(1, len(folders) + 1) if others else ():
            if depth == len(folders) or all(other[-depth:] != folders[-depth:] for other in others):
                name = f"{name} ({', '.join(folders[-depth:])})"
                break
        return tidy(name)[: NAME_LETTERS - 10]

    def find(self, link: str, note: str) -> VaultFile | None:
        """Return what a link in that note leads to: by its path, or else the nearest so named."""
        files = {_key(path): file for path, file in self._by_name.get(_name(link), {}).items()}
        here, wanted = _key(posixpath.dirname(note)), _key(link)
        exact = posixpath.normpath(f"/{here}/{wanted}" if link.startswith(".") else f"/{wanted}")
        if exact_file := files.get(exact.lstrip("/")):
            return exact_file
        ending = [path for path in files if f"/{path}".endswith(f"/{wanted.lstrip('./')}")]
        nearest = min(
            ending, key=lambda path: (not path.startswith(f"{here}/"), len(path)), default=""
        )
        return files.get(nearest)

    def linked(self, text: str, note: str) -> str:
        """Return a note's text with its pictures in place, and its links leading to our titles."""

        def rewritten(link: re.Match[str]) -> str:
            is_embedded = bool(link["wiki"] or link["plain"] or link["source"])
            address = re.sub(r' +"[^"]*"\Z', "", link["path"] or link["source"] or "").strip("<> ")
            target = (link["page"] or unquote(address.partition("#")[0])).rstrip("\\ ")
            if link["code"] or _ELSEWHERE.match(address) or not target:
                return link[0]
            file = self.find(target, note)
            if is_embedded and _PICTURE.search(target):
                if file and file.picture:
                    self.placed.add(file.path)
                    return embed(link["words"] or "", file.picture)
                if file is None:
                    self.missing.append(f"{target}: {note} shows it, but it is not there.")
            elif file and _NOTE.search(file.path):
                title = self.title_of(file.path)
                if fold(title) != _name(target):
                    words = (link["alias"] or "")[1:] or link["words"] or posixpath.basename(target)
                    return f"[[{title}|{_NOTE.sub('', words)}]]"
            return link[0]

        return _LINK.sub(rewritten, text)


def _key(path: str) -> str:
    return fold(_NOTE.sub("", path))


def _name(path: str) -> str:
    return _key(posixpath.basename(path))
