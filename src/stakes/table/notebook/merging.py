"""Two people's edits of one text, put together."""

from difflib import SequenceMatcher


def merged(was: str, theirs: str, mine: str) -> str:
    r"""Return two edits of a text, merged line by line.

    Where both changed the same lines, both versions stay, theirs first.

    >>> merged("a\nb\nc", "A\nb\nc", "a\nb\nC").split()
    ['A', 'b', 'C']
    >>> merged("a\nb", "a\ntheirs", "a\nmine").split()
    ['a', 'theirs', 'mine']
    """
    if theirs == was:
        return mine
    base = was.splitlines()
    edits = dict.fromkeys(
        (start, end, tuple(lines[first:last]))
        for lines in (theirs.splitlines(), mine.splitlines())
        for kind, start, end, first, last in SequenceMatcher(None, base, lines).get_opcodes()
        if kind != "equal"
    )
    whole, place = list[str](), 0
    for start, end, written in sorted(edits, key=lambda edit: edit[0]):
        whole += [*base[place:start], *written]
        place = max(place, end)
    return "\n".join([*whole, *base[place:]])
