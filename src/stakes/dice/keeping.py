"""The sum of some of a pool's dice, chosen by rank.

Polynomials are packed into whole numbers, a fixed number of bits to each coefficient, so that
Python's own arithmetic adds, shifts and multiplies them.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import comb, prod
from operator import add

from stakes.dice.sums import Weights, combine, mapped, repeated, uniform

Kinds = Sequence[tuple[Weights, int]]
"""Each kind of die, and how many there are of it."""
Worth = Callable[[int], int]


def kept_sum(kinds: Kinds, window: range, worth: Worth | None = None) -> Weights:
    """The total of the dice at these places, counted from the highest.

    >>> kept_sum([({1: 1, 2: 1}, 2)], range(1))
    {1: 1, 2: 3}
    """
    kinds = [(die, number) for die, number in kinds if number]
    dice = sum(number for _, number in kinds)
    if not window:
        return {0: _total_ways(kinds)}
    if len(window) == dice:
        sums = [repeated(mapped(die, worth) if worth else die, number) for die, number in kinds]
        total = sums.pop()
        for subtotal in sums:
            total = combine(total, subtotal, add)
        return total
    if window.start and window.stop == dice:  # the lowest are the highest, upside down
        flipped = [
            ({-face: weight for face, weight in die.items()}, number) for die, number in kinds
        ]
        upside_down = kept_sum(flipped, range(len(window)), worth and (lambda face: -worth(-face)))
        return {-value: weight for value, weight in upside_down.items()}
    if not window.start and worth is None and len(kinds) == 1 and uniform(kinds[0][0]):
        return _keep_highest_of_equal_faces(*kinds[0], len(window))
    faces = sorted({face for die, _ in kinds for face in die}, reverse=True)
    worths = list(map(worth, faces)) if worth else faces
    # Places count down from the best, so that the numbers stay short for as long as they can.
    best, width = max(worths), (_total_ways(kinds).bit_length() // 8 + 1) * 8
    places = [best - face_worth for face_worth in worths]
    keep = _keep_middle if window.start else _keep_highest
    ways_by_place = keep(kinds, window, faces, places, width)
    return {best * len(window) - place: ways for place, ways in ways_by_place.items() if ways}


def _total_ways(kinds: Kinds) -> int:
    return prod(int(sum(die.values()) ** number) for die, number in kinds)


def _unpack(packed: int, width: int) -> Weights:
    size = width // 8
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    starts = range(0, len(data), size)
    return {
        place: int.from_bytes(data[at : at + size], "little") for place, at in enumerate(starts)
    }


def _keep_highest(
    kinds: Kinds, window: range, faces: list[int], places: list[int], width: int
) -> Weights:
    """Return the weights of the highest dice's total, by conditioning on the last die kept.

    Take the throws with fewer than `keep` dice above a face, and fill up the rest with that face.
    That counts every throw whose last kept die is this face or lower. Those where it is lower are
    the next face's throws, so each face's are subtracted again from the one before.
    """
    keep = len(window)
    left = [sum(die.values()) for die, _ in kinds]
    powers = [[1] + [0] * min(number, keep - 1) for _, number in kinds]
    choices = [
        [comb(number, above) for above in range(min(number + 1, keep))] for _, number in kinds
    ]
    packed = previous_place = 0
    none_above = dict.fromkeys((keep * place for place in places), 0)
    for step, (face, place) in enumerate(zip(faces, places, strict=True)):
        throws: list[int] = []  # by the number of dice above this face
        for (_, number), rest, power, chosen in zip(kinds, left, powers, choices, strict=True):
            of_this_kind = [
                term and term * (chosen[above] * rest ** (number - above))
                for above, term in enumerate(power)
            ]
            throws = _truncated_product(throws, of_this_kind, keep) if throws else of_this_kind
        # With none above it is one number, and may lie too far out to be worth packing.
        none_above[keep * place] += throws[0]
        none_above[keep * places[step - 1]] -= throws[0] if step else 0
        for above, ways in enumerate(throws[1:], 1):
            room = (keep - above) * width
            packed += (ways << room * place) - (ways << room * previous_place)
        for kind, (die, _) in enumerate(kinds):
            if weight := die.get(face, 0):
                left[kind] -= weight
                _add_face(powers[kind], weight, place * width)
        previous_place = place
    if keep == 1:
        return none_above
    return _unpack(packed + sum(ways << value * width for value, ways in none_above.items()), width)


def _truncated_product(left: list[int], right: list[int], terms: int) -> list[int]:
    product = [0] * min(terms, len(left) + len(right) - 1)
    for start, factor in enumerate(left):
        for place, term in enumerate(right[: terms - start] if factor else (), start):
            product[place] += factor * term
    return product


def _add_face(powers: list[int], weight: int, shift: int) -> None:
    """Update a polynomial's powers in place for one more term, by Pascal's rule."""
    for start in range(1, len(powers)):
        for place in range(len(powers) - 1, start - 1, -1):
            powers[place] += powers[place - 1] * weight << shift


def _keep_highest_of_equal_faces(die: Weights, number: int, keep: int) -> Weights:
    """Return the weights of the highest dice's total, where all faces are as likely.

    The method is that of `_keep_highest`, where the faces above any face make
    x (1 - x ** m) / (1 - x). The numerators have few terms, and dividing by 1 - x is a running
    sum, which Horner's rule shares among all the faces.
    """
    sides, low = len(die), min(die)
    ways = [0] * (keep * sides + 1)
    for above in range(keep - 1, -1, -1):
        signed = [
            -comb(above, power) if power % 2 else comb(above, power) for power in range(above + 1)
        ]
        others, chosen = number - above, comb(number, above)
        for face in range(sides - bool(above)):
            gap, here = sides - 1 - face, chosen * (face + 1) ** others
            counted, recounted = keep * face + above, keep * (face + 1)
            for term in signed:
                term *= here
                ways[counted] += term
                ways[recounted] -= term if gap else 0
                counted += gap
                recounted += gap
        if above:
            ways = list(accumulate(ways))
    scale = die[low] ** number
    return {keep * low + place: weight * scale for place, weight in enumerate(ways) if weight}


def _keep_middle(
    kinds: Kinds, window: range, faces: list[int], places: list[int], width: int
) -> Weights:
    """Return the weights of a total with dice dropped at both ends.

    It goes down the faces, by how many of each kind are still to fall.
    """
    dice = sum(number for _, number in kinds)
    states = {tuple(number for _, number in kinds): 1}
    for face, place in zip(faces, places, strict=True):
        for kind, (die, _) in enumerate(kinds):
            if face not in die:
                continue
            after: dict[tuple[int, ...], int] = {}
            for left, packed in states.items():
                fallen = dice - sum(left)
                for showing in range(left[kind] + 1):
                    kept = max(0, min(fallen + showing, window.stop) - max(fallen, window.start))
                    state = (*left[:kind], left[kind] - showing, *left[kind + 1 :])
                    ways = packed * (comb(left[kind], showing) * die[face] ** showing)
                    after[state] = after.get(state, 0) + (ways << kept * place * width)
            states = after
    return _unpack(states[(0,) * len(kinds)], width)
