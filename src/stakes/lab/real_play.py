"""A real table's figures beside those of bots, and a count of the faces that it rolled."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from sys import maxsize
from typing import Any

from stakes.catalogue import find_game
from stakes.core.data import replace
from stakes.core.forms.house_rules import changed
from stakes.core.game import Game
from stakes.core.state import State
from stakes.core.table_events import DiceLanded, RulebookKept
from stakes.core.text.words import count, listed
from stakes.files.table_files import TableFile
from stakes.lab.estimates import chi_square_p_value
from stakes.lab.variants import Variant, playtest_of
from stakes.simulation.evening import Tally
from stakes.simulation.playtests import OPENED, Playtest
from stakes.simulation.reports import Exhibit, Plot, Report, Series, Span, Spans, percent
from stakes.table.entry import Entry
from stakes.table.moves.feedback import Remark

TABLES = 60
_FEW_UNITS, _MOST_UNITS = 15, 100
_PILOT_SCENES = 10
_MOST_SIDES = 100
_ENOUGH_A_FACE = 5
FaceCounts = dict[tuple[int, bool], Counter[int]]
"""How often each face fell, by the die's sides and whether it was a real one."""


def report(file: TableFile) -> Report:
    """Return a table's figures, from only what the whole table saw, beside those of bots."""
    game, entries = file.game, file.entries
    state, tally, faces = _replay(game, entries, with_rulebook=True)
    variant = Variant("bots", game.name, state.rules, playtest_of(game).like(state))
    has_bots = file.copy != "seat" or not variant.playtest.needs_secrets(state.rules)
    unit = variant.playtest.unit
    counted_as = unit if unit in tally or unit != Playtest.unit else OPENED
    units = tally[counted_as]
    singular = unit.removesuffix("s")
    most = min(units, _MOST_UNITS)
    measures = [
        measure for measure in variant.measures() if measure.observable and tally[measure.per]
    ]
    tables = _bot_tallies(variant, most, counted_as) if measures and has_bots else []
    rows, charts, differences, figures = [], [], [], {}
    for measure in measures:
        real = tally[measure.key] / tally[measure.per]
        bots = sorted(
            table.get(measure.key, 0) / table[measure.per]
            for table in tables
            if table.get(measure.per)
        )
        low, high = (bots[len(bots) // 20], bots[-1 - len(bots) // 20]) if bots else (real, real)
        verdict = "lower" if real < low else "higher" if real > high else "within" if bots else "–"
        usual = f"{measure.written(low)} to {measure.written(high)}" if bots else "–"
        here = f"{measure.written(real)} of {tally[measure.per]:,}"
        here = here if measure.share else measure.written(real)
        label = f"{measure.group}: {measure.label}" if measure.group else measure.label
        rows.append((label, here if low <= real <= high else f"{here} ({verdict})", usual))
        figures[measure.key] = {"value": real, "of": tally[measure.per], "verdict": verdict}
        figures[measure.key] |= {"low": low, "high": high} if bots else {}
        if bots and measure.share:
            charts.append(Span(label, real, low, high))
        if verdict in ("lower", "higher"):
            differences.append(f"{measure.in_a_sentence} is {verdict}")
    played = count(units, singular)
    differs = (
        f"differs from the bots: {listed(differences)}"
        if differences
        else "is within the bots’ range"
    )
    if not has_bots:
        differs = "is set beside bots only for the GM, whose rulebook has the foes and the secrets"
    lead = f"After {played}, this table {differs}." if rows else f"No {unit} are settled yet."
    if rows and 0 < units < _FEW_UNITS:
        lead += " That is too few to tell much."
    notes = (
        f"The range holds nine in ten of {TABLES} tables of bots, which play up to "
        f"{count(most, singular)} each under this table’s present house rules, from "
        f"seed {variant.playtest.seed}. So about one figure in ten falls outside it by chance. "
        "Moves that were undone are left out, though their dice are counted.",
        *(
            f"{measure.label} is left out: real {measure.per} are of no set length."
            for measure in variant.measures()
            if measure.observable and measure.per in ("scenes", "sessions")
        ),
        *variant.playtest.assumptions(variant.rules),
    )
    exhibit = Exhibit("People and bots", ("", "This table", "Bots"), tuple(rows))
    chart = Spans("This table (dot) and the bots’ range (bar)", tuple(charts), percentages=True)
    findings = (lead, *_fairness(faces))
    counted = [
        {"sides": sides, "typed": typed, "counts": _counts(sides, counts)}
        for (sides, typed), counts in faces.items()
    ]
    return Report(
        findings,
        notes=notes if rows and has_bots else (),
        plots=tuple(_plots(faces)),
        exhibits=(exhibit, *_face_tables(faces)) if rows else tuple(_face_tables(faces)),
        charts=(chart,) if charts else (),
        data=lambda: {
            "game": game.name,
            unit: units,
            "findings": findings,
            "figures": figures,
            "faces": counted,
        },
    )


def for_the_designer(file: TableFile, remarks: Sequence[Remark]) -> tuple[str, Report]:
    """Return the game's title, and a report that has no name or word from the story."""
    game, entries = file.game, file.entries
    played, (state, _, _) = report(file), _replay(game, entries)
    undone = {number for entry in entries for number in entry.undoes}
    events = [
        event
        for number, entry in enumerate(entries)
        if number not in undone
        for event in entry.events
        if event.audience is None
    ]
    signs = playtest_of(game)().moves(state.rules)
    made = {label: sum(map(is_made_by, events)) for label, is_made_by in signs.items()}
    unused = [label for label, times in made.items() if not times]
    said = {
        "What they liked": sorted({remark.liked for remark in remarks} - {""}),
        "What they wish for": sorted({remark.wished for remark in remarks} - {""}),
    }
    exhibits = (
        *(
            Exhibit(title, ("",), tuple((words,) for words in every))
            for title, every in said.items()
        ),
        Exhibit(
            "Moves",
            ("", "Times"),
            tuple((label, f"{times:,}") for label, times in made.items() if times),
        ),
        *played.exhibits,
    )
    players, rules = (
        count(len(state.present), "seat"),
        ", ".join(changed(state.rules)) or "as written",
    )
    findings = (
        f"{players} played {count(state.session, 'game session')}. House rules: {rules}.",
        played.findings[0],
        *[f"Nobody used {listed(unused, 'or')}."] * bool(unused),
    )
    # The other notes can name characters.
    return game.cover(state.rules).title, played._replace(
        findings=findings,
        exhibits=tuple(one for one in exhibits if one.rows),
        notes=played.notes[:1],
        plots=(),
    )


def _replay(
    game: Game[Any], entries: Sequence[Entry[Any]], with_rulebook: bool = False
) -> tuple[State, Tally, FaceCounts]:
    """Fold what everyone heard, and if asked the GM's whole rulebook."""
    state = game.start
    observe = playtest_of(game).observe_conflicts_too
    undone = {number for entry in entries for number in entry.undoes}
    tally: Tally = defaultdict(int)
    faces: FaceCounts = defaultdict(Counter)
    for number, entry in enumerate(entries):
        events = [
            event
            for event in entry.events
            if event.audience is None or (with_rulebook and isinstance(event, RulebookKept))
        ]
        for event in events:
            gone = number in undone and not event.survives_undo
            state = event.undone(state) if gone else event.apply(state)
            if isinstance(event, DiceLanded) and 1 < event.sides <= _MOST_SIDES:
                faces[event.sides, event.typed].update(event.faces)
        if number not in undone:
            observe(events, state, tally)
    return state, tally, {kind: counts for kind, counts in sorted(faces.items()) if counts}


def _bot_tallies(variant: Variant, units: int, unit: str) -> list[dict[str, int]]:
    """Return the tallies of tables of bots that play as much as the real one did."""
    game, rules = find_game(variant.game), variant.rules
    pilot = replace(variant.playtest, scenes=_PILOT_SCENES).tally(
        game, rules, range(1), maxsize, unit
    )
    a_scene = max(pilot.get(unit, 0) / _PILOT_SCENES, 0.5)
    matched = replace(variant.playtest, scenes=ceil(1.3 * units / a_scene) or 1)
    return [matched.tally(game, rules, range(n, n + 1), units, unit) for n in range(TABLES)]


def _counts(sides: int, counts: Counter[int]) -> list[int]:
    return [counts[face] for face in range(1, sides + 1)]


def _dice_name(sides: int, typed: bool) -> str:
    return f"{'Real' if typed else 'The server’s'} d{sides}s"


def _fairness(faces: FaceCounts) -> Iterator[str]:
    for (sides, typed), counts in faces.items():
        thrown = f"{_dice_name(sides, typed)}: {counts.total():,} thrown"
        if counts.total() < _ENOUGH_A_FACE * sides:
            yield f"{thrown}, too few to judge. That takes {_ENOUGH_A_FACE * sides}."
            continue
        chance = chi_square_p_value(_counts(sides, counts))
        verdict = "which is worth a second look" if chance < 0.01 else "so nothing looks wrong"
        yield f"{thrown}. Fair dice fall this unevenly {percent(chance, 0)} of the time, {verdict}."


def _plots(faces: FaceCounts) -> Iterator[Plot]:
    for (sides, typed), counts in faces.items():
        shares = {face: counts[face] / counts.total() for face in range(1, sides + 1)}
        fair = Series("A fair die", dict.fromkeys(shares, 1 / sides))
        if counts.total() >= _ENOUGH_A_FACE * sides:
            yield Plot(_dice_name(sides, typed), "face", (Series("This table", shares), fair))


def _face_tables(faces: FaceCounts) -> Iterator[Exhibit]:
    for (sides, typed), counts in faces.items():
        rows = tuple(
            (str(face), f"{counts[face]:,}") for face in range(1, sides + 1) if counts[face]
        )
        yield Exhibit(_dice_name(sides, typed), ("Face", "Times"), rows)
