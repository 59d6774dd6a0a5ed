"""A table's name."""

from collections.abc import Iterator
from typing import Annotated, Any

from stakes.core.data import Name
from stakes.core.display import Line
from stakes.core.events import Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Prompt
from stakes.core.moves import Move
from stakes.core.seats import Seat, Seats
from stakes.core.state import State, arranged
from stakes.core.table_events import TableBusiness
from stakes.table.context import MoveContext
from stakes.table.log import Log


def table_name(log: Log[Any]) -> str:
    name: str = log.knowledge.public.arrangements.table_name or log.entries[0].events[0].name
    return name


class TableRenamed(TableBusiness, tag="table_renamed/1"):
    name: str

    def apply(self, state: State) -> State:
        return arranged(state, table_name=self.name)

    def tell(self, seats: Seats) -> Line:
        return Line(f"The table is now called {self.name}.", tone="note")


class RenameTable(Move[MoveContext], tag="rename_table"):
    """The GM gives the table another name."""

    gm_only = while_paused = True
    name: Annotated[Name, about("The table’s name")]

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        name = cls.field("name", value=table.state.arrangements.table_name or None)
        yield cls.ask("Rename the table", "menu", name, section="table", setting=True)

    def events(self, table: MoveContext, seat: Seat) -> Events:
        return [TableRenamed(self.name)] if self.name != table_name(table.log) else []
