"""Words beside the dice: those that change a roll are read or refused, and never a mere label."""

import re
from collections.abc import Container

from stakes.core.refusal import Malformed
from stakes.core.text.words import quoted

_HIGH, _LOW = "highest|higher|largest|biggest|best|top|high", "lowest|lower|smallest|worst|low"
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:\d+|{'|'.join(_NUMBERS)})(?![\w%])"
_WHICH = rf"(?:the +)?(?:(?P<before>{_NUMBER}) +)?(?P<end>{_HIGH}|{_LOW})\b"
_HOW_MANY = rf"(?: +(?P<after>{_NUMBER}))?(?: +(?:dice|die|rolls?)\b)?"
_VERB = "(?P<verb>keep|take|pick|use|drop|discard|remove|ignore)(?:ing|ping)?"
_AFTER_DICE = r"(?<=[\d)}!%])"
_KEEPING = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_AFTER_DICE},? *(?:and +)?(?P<open>\()?{_VERB} +{_WHICH}{_HOW_MANY}(?(open)\))",
        rf"{_AFTER_DICE},? +(?P<verb>keep|drop) +(?P<after>{_NUMBER})(?! +[^\W\d])",
        rf"{_AFTER_DICE} +(?P<end>{_HIGH}|{_LOW})(?: +(?P<after>{_NUMBER})|(?= *(?:[-+)]|\Z)))",
        rf"\b(?:{_VERB} +)?{_WHICH}{_HOW_MANY} +of +(?P<dice>\d+d\d+)\b",
    )
)
_SIGNS = {"plus": "+", "add": "+", "minus": "-", "times": "*", "divided by": "/"}
_SUM = re.compile(rf"(?<=[\w)}}!%]) +({'|'.join(_SIGNS)}) +(?=[\d(]|d[\d%{{])", re.IGNORECASE)
_OTHER_DIE = re.compile(r"(?:(?<![\w%!)}])(\d+) ?|(?:^|(?<=[-+*/(,=])) *)([wtkкд])(\d+|%)", re.I)

_RULE_WORDS = {
    "To halve it, write {dice}/2": (
        r"half|halve[ds]?|halving|halb(?:e[rsn]?|iert)?|hälfte|moitié|mitad|metade|metà|dimezzat."
        r"|helft|połow.|половин\w*|пополам|hälften|polovin.|yarı\w*|.*(?:半|절반).*"
    ),
    "To multiply it, write ({dice})*2": (
        r"doubled?|tripled?|twice|thrice|times|multipl(?:y|ied)|squared|(?:ver)?doppelt?|doppio"
        r"|doble|dobro|dubbel\w*|fois|veces|vezes|volte|mal|keer|razy|podw[oó]j\w*|krát|gånger"
        r"|двойн\w*|удво\w+|вдвое|дважды|умнож\w+|çarpı|.*(?:倍|乘|掛け|곱하기).*"
    ),
    "Write a sum with signs, as in {dice}+2": (
        r"plus|minus|add(?:ed|ing)?|subtract\w*|divided?|quarter(?:ed)?|moins|más|menos|mais|più"
        r"|meno|geteilt|divisé|dividido|diviso|плюс|м[иі]нус|раздел\w+|artı|eksi"
        r"|.*(?:加上|减去|減去|除以|足す|引く|プラス|マイナス|더하기|빼기).*"
    ),
    "To keep or drop dice, write 4d6kh3 or 4d6dl1": (
        r"highest|lowest|largest|smallest|biggest|(?:keep|drop|best|worst|higher|lower)$|höchste\w*"
        r"|niedrigste\w*|streichen|meilleurs?|mejores|peor|menor|maior|migliori|najwyższ\w+"
        r"|najniższ\w+|лучши\w+|худши\w+|наи(?:бол|мен)\w+|отброс\w+|.*(?:最高|最低|最大|最小).*"
    ),
    "To reroll ones, write {dice}ro1": (
        r"re-?roll\w*|relanc\w+|wiederhol\w+|repetir|ritira\w*|przerzu\w+|переброс\w*"
        r"|.*(?:重骰|振り直).*"
    ),
    "To roll twice, write {dice} adv or {dice} dis": (
        r"(?:dis)?advantaged|(?:vor|nach)teil|(?:dés)?avantage|(?:des)?v[ae]nta(?:ja|gem)"
        r"|s?vantaggio|преимуществ\w+|помех\w+"
    ),
    "To explode, write {dice}!": r"explod(?:e[ds]?|ing)|explodier\w+|взрыв\w+",
    "Write the number that you mean": (
        rf"max(?:imum|imi[sz]ed?)?|min(?:imum)?|average|(?:and|or|&) one|{'|'.join(_NUMBERS[1:])}"
        r"|ones|twos|sixes|eleven|twelve|twenty"
    ),
}
_SIGN = re.compile(r"[+*=<>^%±×÷≥≤≠➕➖✖➗]|(?<!\w)[-/](?=\w)")
_DICE = re.compile(r"\d*d[\d%f]+", re.IGNORECASE)


def spelt_out(text: str, names: Container[str] = ()) -> str:
    """Return the text with notation in place of rules in words, and of other letters for a die.

    >>> spelt_out("4W6, drop the lowest plus 2"), spelt_out("best 3 of 4d6")
    ('4d6dl1 + 2', '4d6kh3')
    """
    text = _OTHER_DIE.sub(lambda die: die[0] if die[0].strip() in names else _as_dice(die), text)
    for pattern in _KEEPING:
        text = pattern.sub(_as_a_keep, text)
    return _SUM.sub(lambda word: f" {_SIGNS[word[1].lower()]} ", text)


def require_only_a_label(words: str, roll: str) -> None:
    """Refuse words that may have been meant to change the roll."""
    dice = written_dice[0] if (written_dice := _DICE.search(roll)) else "2d6"
    for advice, pattern in _RULE_WORDS.items():
        if word := re.search(rf"(?<![\w-])(?:{pattern})(?![\w-])", words, re.IGNORECASE):
            raise _unclear(word[0], advice.format(dice=dice), f"{dice} # {words}")
    if _SIGN.search(words) or any(letter.isnumeric() for letter in words):
        advice = f"Write a sum as in {dice}+2, or a test as in ({dice})>=7"
        raise _unclear(words, advice, f"{dice} # {words}")


def _unclear(words: str, advice: str, labelled: str) -> Malformed:
    return Malformed(
        f"{quoted(words)} may be meant to change the roll, so nothing is rolled. {advice}. If the "
        f"words only name the roll, put them after a #, as in {quoted(labelled)}.",
        "syntax",
    )


def _as_dice(die: re.Match[str]) -> str:
    number, letter, sides = die.groups("")
    if letter in "kK" and number and sides != "%" and int(number[:9]) >= int(sides[:9]):
        detail = (
            f"{quoted(die[0])} is {number}d{sides} to some, and {number}d10kh{sides} to others."
        )
        raise Malformed(f"{detail} Write the one that you mean.", "syntax")
    return f"{number}d{sides}"


def _as_a_keep(phrase: re.Match[str]) -> str:
    words = {part: (word or "").lower() for part, word in phrase.groupdict().items()}
    keeps = words.get("verb", "") in ("", "keep", "take", "pick", "use")
    high = words["end"] in _HIGH.split("|") if words.get("end") else keeps
    number = words.get("before") or words["after"] or "1"
    number = str(_NUMBERS.index(number) + 1) if number in _NUMBERS else number
    return f"{words.get('dice', '')}{'k' if keeps else 'd'}{'h' if high else 'l'}{number}"
