"""The sets of house rules that a designer has named and saved."""

from typing import Any

import msgspec

from stakes.core.data import Data, Name
from stakes.store.database import Database, Statement


class SavedRuleSet(Data):
    game: Name
    name: Name
    rules: dict[str, Any] | None
    """The house rules, or None to forget the set."""

    def save_sql(self, host: str) -> Statement:
        key = self.game, self.name, host
        if self.rules is None:
            return "DELETE FROM rule_sets WHERE game = ? AND name = ? AND host = ?", key
        row = *key, msgspec.json.encode(self.rules).decode()
        return "INSERT OR REPLACE INTO rule_sets VALUES (?, ?, ?, ?)", row


def load(database: Database, host: str) -> list[SavedRuleSet]:
    sql = "SELECT game, name, rules FROM rule_sets WHERE host = ? ORDER BY name"
    rows = database.rows(sql, host)
    return [SavedRuleSet(game, name, msgspec.json.decode(rules)) for game, name, rules in rows]
