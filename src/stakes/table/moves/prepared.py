"""Scenes that the GM has ready."""

from collections.abc import Iterator
from typing import Annotated

from stakes.core.data import Name, Phrase, Text, without
from stakes.core.events import Event, Events
from stakes.core.forms.fields import about
from stakes.core.forms.prompts import Preview, Prompt
from stakes.core.moves import Move
from stakes.core.refusal import Refusal, TooLarge
from stakes.core.seats import THE_GM, Seat
from stakes.core.state import Prepared, State, arranged
from stakes.core.text.names import find, match
from stakes.core.text.parting import parted
from stakes.core.text.secret_parts import require_open
from stakes.core.text.words import quoted
from stakes.table.context import MoveContext

MOST_PREPARED = 50
_MOST_LISTED, _MOST_QUOTED = 6, 400
SECRET_HINT = "%%This%% is for you alone."


class ScenePrepared(Event[State], tag="scene_prepared/1"):
    audience, survives_undo = THE_GM, True
    scene: Prepared | None
    """The scene, or None to remove the one that it replaces."""
    replaces: str = ""

    @property
    def shown_picture(self) -> str:
        return self.scene.picture if self.scene else ""

    def apply(self, state: State) -> State:
        queue = state.arrangements.prepared
        scenes = [self.scene if title == self.replaces else scene for title, scene in queue.items()]
        return arranged(
            state, prepared={scene.title: scene for scene in (*scenes, self.scene) if scene}
        )


class PreparedUsed(Event[State], tag="prepared_scene_used/1"):
    """A prepared scene leaves the queue. Undoing the scene puts it back."""

    audience = THE_GM
    title: str

    def apply(self, state: State) -> State:
        return arranged(state, prepared=without(state.arrangements.prepared, self.title))


def prepared_scene(state: State, title: str) -> Prepared:
    queue = state.arrangements.prepared
    return queue[find(title, queue, "a prepared scene")]


class Prepare(Move[MoveContext], tag="prepare_scene"):
    """The GM queues a scene, or changes the one that it `replaces`."""

    gm_only = while_paused = keeps_secret_parts = True
    title: Annotated[Name, about("Title")]
    text: Annotated[Text, about("Set the scene", SECRET_HINT)] = ""
    picture: Annotated[Phrase, about("Picture", kind="picture")] = ""
    cast: tuple[Name, ...] = ()
    replaces: Phrase = ""

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        who = table.game.casting.npc_fields(table.state, "cast", "Who is in it?")
        fields = *map(cls.field, ("title", "text", "picture")), *who
        yield cls.ask("Prepare a scene", "menu", *fields, section="table", previewed=True)

    def preview(self, table: MoveContext, seat: Seat) -> Preview:
        text, secrets = parted(self.text)
        lines = [f"Yours alone: {quoted(part.text.strip())}" for part in secrets[:_MOST_LISTED]]
        lines += [f"The players will read: {quoted(text, _MOST_QUOTED)}"] if secrets else []
        outlook = table.game.outlook(table.state, table.game.casting.npcs(table.state, self.cast))
        return Preview((*lines, *outlook))

    def events(self, table: MoveContext, seat: Seat) -> Events:
        require_open(self.title)
        queue = table.state.arrangements.prepared
        replaces = match(self.replaces, queue) or ""
        if match(self.title, without(queue, replaces)):
            detail = f"A scene {quoted(self.title)} is prepared already. Pick another title."
            raise Refusal("title_taken", detail)
        if not replaces and len(queue) >= MOST_PREPARED:
            raise TooLarge(f"At most {MOST_PREPARED} scenes can be prepared at a time.")
        cast = table.game.casting.npcs(table.state, self.cast)
        return [ScenePrepared(Prepared(self.title, self.text, self.picture, cast), replaces)]


class Unprepare(Move[MoveContext], tag="remove_scene"):
    """The GM removes a prepared scene."""

    gm_only = while_paused = True
    title: Name

    @classmethod
    def menu_offers(cls, table: MoveContext, seat: Seat) -> Iterator[Prompt]:
        if table.state.arrangements.prepared:
            yield cls.ask("Remove the scene", "aside", caution="Undo cannot bring it back.")

    def events(self, table: MoveContext, seat: Seat) -> Events:
        return [ScenePrepared(None, prepared_scene(table.state, self.title).title)]
