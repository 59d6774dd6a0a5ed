"""The lab as plain functions. Each returns what its command prints with `--json`."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from stakes.catalogue import find_game
from stakes.core.forms.fields import form
from stakes.core.forms.house_rules import amend, label, spell
from stakes.core.forms.validation import read
from stakes.core.text.names import find
from stakes.files import table_files
from stakes.files.rulebook_files import game_or_file
from stakes.lab import playtest_report, real_play
from stakes.lab.batches import Simulation
from stakes.lab.searches import asking
from stakes.lab.searches.trials import Trials
from stakes.lab.variants import Variant, playtest_of, variants
from stakes.simulation.studies import studies_of
from stakes.workers import workers_for

Rules = Mapping[str, object] | None


def study(game: str, name: str, /, rules: Rules = None, **parameters: object) -> dict[str, Any]:
    """Return what `stakes GAME NAME` finds. Exact chances are fractions."""
    chosen_game = find_game(game)
    kind = studies_of(chosen_game)[
        find(name, studies_of(chosen_game), f"a study of {chosen_game.title}")
    ]
    question = read(kind, _with_lists_as_text(kind, parameters), loose=True)
    return question.run(amend(chosen_game.start.rules, rules or {})).data()


def playtest(
    game: str,
    /,
    rules: Rules = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    all_games: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: object,
) -> dict[str, Any]:
    """Return what `stakes playtest GAME` finds."""
    chosen_game, usual = game_or_file(game)
    house_rules = amend(usual, rules or {})
    rule_sets = {label(house_rules): house_rules}
    simulation = Simulation(
        variants(
            chosen_game,
            _with_lists_as_text(playtest_of(chosen_game), options),
            rule_sets,
            _vary_flags(vary),
            all_games,
        )
    )
    with workers_for(jobs, scheduler) as workers:
        simulation.run(workers)
    return playtest_report.report(simulation).data()


def exploits(
    game: str,
    /,
    rules: Rules = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: object,
) -> dict[str, Any]:
    """Return what `stakes exploits GAME` finds."""
    base = _base(game, rules, options)
    with workers_for(jobs, scheduler) as workers:
        return asking.find_exploits(Trials(workers), base, _vary_flags(vary)).data()


def tune(
    game: str,
    /,
    *wants: str,
    rules: Rules = None,
    among: Iterable[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    bold: bool = False,
    **options: object,
) -> dict[str, Any]:
    """Return what `stakes tune GAME` finds, with each `--want` as an argument."""
    base = _base(game, rules, options)
    with workers_for(jobs, scheduler) as workers:
        return asking.tune(
            Trials(workers), base, wants, [*map(str, _as_iterable(among))], bold
        ).data()


def report(file: str | PathLike[str], /) -> dict[str, Any]:
    """Return what `stakes report FILE` finds."""
    table_file = table_files.read(Path(file).read_bytes())
    return real_play.report(table_file).data()


def _base(game: str, rules: Rules, options: Mapping[str, object]) -> Variant:
    chosen_game, usual = game_or_file(game)
    return asking.base_of(
        chosen_game,
        amend(usual, rules or {}),
        _with_lists_as_text(playtest_of(chosen_game), options),
    )


def _vary_flags(vary: Mapping[str, Iterable[object]] | None) -> list[str]:
    return [
        f"{name}={','.join(map(_as_text, _as_iterable(values)))}"
        for name, values in (vary or {}).items()
    ]


def _with_lists_as_text(record: type, values: Mapping[str, object]) -> dict[str, object]:
    """Return the values with lists as text, in the fields that a command line takes as text."""
    text_fields = [field.name for field in form(record) if field.kind == "line"]
    return {
        name: _as_text(value)
        if name in text_fields and isinstance(value, list | tuple | range)
        else value
        for name, value in values.items()
    }


def _as_iterable(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple | range):
        return "+".join(map(str, value))
    return value.replace(",", "+") if isinstance(value, str) else spell(value)
