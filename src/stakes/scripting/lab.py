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
    """As `stakes GAME NAME`. Exact chances are fractions."""
    found = find_game(game)
    kind = studies_of(found)[find(name, studies_of(found), f"a study of {found.title}")]
    asked = read(kind, _written(kind, parameters), loose=True)
    return asked.run(amend(found.start.rules, rules or {})).data()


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
    """As `stakes playtest GAME`."""
    found, usual = game_or_file(game)
    house_rules = amend(usual, rules or {})
    rule_sets = {label(house_rules): house_rules}
    simulation = Simulation(
        variants(found, _written(playtest_of(found), options), rule_sets, _varied(vary), all_games)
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
    """As `stakes exploits GAME`."""
    base = _base(game, rules, options)
    with workers_for(jobs, scheduler) as workers:
        return asking.find_exploits(Trials(workers), base, _varied(vary)).data()


def tune(
    game: str,
    /,
    *wants: str,
    rules: Rules = None,
    among: Iterable[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: object,
) -> dict[str, Any]:
    """As `stakes tune GAME`, with each `--want` as an argument."""
    base = _base(game, rules, options)
    with workers_for(jobs, scheduler) as workers:
        return asking.tune(Trials(workers), base, wants, [*map(str, _several(among))]).data()


def report(file: str | PathLike[str], /) -> dict[str, Any]:
    """As `stakes report FILE`."""
    kept = table_files.read(Path(file).read_bytes())
    return real_play.report(kept.game, kept.entries).data()


def _base(game: str, rules: Rules, options: Mapping[str, object]) -> Variant:
    found, usual = game_or_file(game)
    return asking.base_of(found, amend(usual, rules or {}), _written(playtest_of(found), options))


def _varied(vary: Mapping[str, Iterable[object]] | None) -> list[str]:
    return [f"{name}={','.join(map(_one, _several(it)))}" for name, it in (vary or {}).items()]


def _written(record: type, given: Mapping[str, object]) -> dict[str, object]:
    """What a command line takes as text with commas can be a list here."""
    listing = [field.name for field in form(record) if field.kind == "line"]
    return {
        k: _one(v) if k in listing and isinstance(v, list | tuple | range) else v
        for k, v in given.items()
    }


def _several(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _one(value: object) -> str:
    if isinstance(value, list | tuple | range):
        return "+".join(map(str, value))
    return value.replace(",", "+") if isinstance(value, str) else spell(value)
