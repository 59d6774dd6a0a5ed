"""Each search, from what is asked to its report. All that is asked is checked before any work."""

from collections.abc import Mapping, Sequence
from typing import Any

from stakes.core.forms.house_rules import HouseRules, amend, settings
from stakes.core.forms.validation import key_name
from stakes.core.game import Game
from stakes.core.refusal import Malformed, TooLarge
from stakes.core.text.words import listed, quoted
from stakes.lab.searches import exploits, exploits_report, tuning_report
from stakes.lab.searches.aims import read_aims
from stakes.lab.searches.trials import Trials
from stakes.lab.searches.tuning import Tuner
from stakes.lab.variants import MOST_VARIANTS, Variant, playtest_of, variants
from stakes.simulation.reports import Report


def base_of(game: Game[Any], rules: HouseRules, options: Mapping[str, Any]) -> Variant:
    sessions = playtest_of(game).searching_sessions
    return variants(
        game, {"sessions": sessions, **options} if sessions else options, {"as it is": rules}
    )[0]


def find_exploits(trials: Trials, base: Variant, vary: Sequence[str] = ()) -> Report:
    """Return a report of exploits. `vary` lists house rules to try, as NAME=A or NAME=A,B."""
    parts = (text.partition("=") for text in vary)
    written = [(_rule(base, name), values.split(",")) for name, _, values in parts]
    mends = [
        {name: settings(amend(base.rules, {name: value}))[name]}
        for name, values in written
        for value in values
    ]
    if len(mends) > MOST_VARIANTS:
        raise TooLarge(f"A search tries at most {MOST_VARIANTS} house rules that you name.")
    return exploits_report.report(base, exploits.search(trials, base, mends))


def tune(
    trials: Trials,
    base: Variant,
    wants: Sequence[str],
    among: Sequence[str] = (),
    bold: bool = False,
) -> Report:
    aims = read_aims(wants, base.measures())
    rules = [_rule(base, name) for name in among]
    return tuning_report.report(aims, Tuner(trials, base, aims, bold).search(rules))


def _rule(base: Variant, name: str) -> str:
    if key_name(name) not in (known := settings(base.rules)):
        raise Malformed(f"{quoted(name)} is no house rule. They are {listed(known) or 'none'}.")
    return key_name(name)
