"""What the rulebook editor offers: the keys, read from the guide, and examples to add."""

import re
from functools import cache
from importlib.resources import files

from stakes.catalogue import find_game, rules_text


@cache
def additions() -> dict[str, str]:
    """Return, by its title, each example that works when it is added to any rulebook."""
    text = (files(__package__) / "additions.txt").read_text(encoding="utf-8")
    parts = (part.partition("\n") for part in re.split("^# ", text, flags=re.MULTILINE)[1:])
    return {title: example.strip() for title, _, example in parts}


@cache
def keys() -> dict[str, dict[str, str]]:
    """Return what each key says, by the title of its part of the guide's reference."""
    reference = rules_text(find_game("rulebook")).partition("\n## Reference")[2]
    parts = (part.partition("\n") for part in reference.split("\n### ")[1:])
    return {
        title: {
            key: words.replace("`", "")
            for key, words in re.findall(r"^\| `([a-z_]+)` \| (.*) \|$", body, re.MULTILINE)
        }
        for title, _, body in parts
        if "| key |" in body
    }
