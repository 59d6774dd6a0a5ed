"""What every chart is drawn with.

Charts use `currentColor`, so they follow a page into the dark and are black on their own.
"""

from math import floor, log10
from typing import Any
from xml.etree.ElementTree import Element, SubElement

LEFT, RIGHT, TOP, LINE = 48, 24, 34, 20
# Okabe and Ito's colours, which stay apart for most colour-blind readers. So do the dashes.
_COLOURS = ("#009e73", "#d55e00", "#3d95d1", "#cc79a7", "#c28b00", "#8c8c8c")
_DASHES = ("none", "8 4", "2 4", "10 3 2 3", "14 4")


def pen(number: int) -> dict[str, Any]:
    colour, dashes = _COLOURS[number % len(_COLOURS)], _DASHES[number % len(_DASHES)]
    return {"stroke": colour, "stroke_width": 2.5, "stroke_dasharray": dashes}


def legend(svg: Element, number: int, name: str, top: int, width: int) -> None:
    row = top + 8 + LINE * number
    add(svg, "path", d=f"M{LEFT} {row}h32", **pen(number))
    add(svg, "text", truncate(name, width - LEFT - 44), x=LEFT + 40, y=row + 4)


def round_step(least: float) -> float:
    """Return the first of 1, 2, 5, 10 and so on that is large enough."""
    scale = 10.0 ** floor(log10(least))
    return next(scale * factor for factor in (1, 2, 5, 10) if scale * factor >= least * 0.999)


def truncate(text: str, width: float) -> str:
    most = int(width / 6.6)
    return text if len(text) <= most else text[: most - 1] + "…"


def canvas(title: str, width: int, height: int) -> Element:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill="currentColor")
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    svg.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "12"}
    add(svg, "title", title)
    add(svg, "text", truncate(title, width / 1.08), x=0, y=16, font_size=13, font_weight=600)
    return svg


def add(parent: Element, tag: str, text: str = "", /, **attributes: object) -> Element:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    child = SubElement(parent, tag, named)
    child.text = "".join(letter if letter.isprintable() else " " for letter in text)
    return child
