"""The story as a small book: one file, with its pictures in it."""

from base64 import b64encode
from itertools import chain
from typing import NamedTuple

from stakes.core.seats import Seat
from stakes.files.pictures import MEDIA_TYPE
from stakes.service.room import Room
from stakes.store import pictures
from stakes.store.database import Database
from stakes.table.story import transcript
from stakes.table.story.paragraphs import Paragraph
from stakes.web.templating import fragment

_MOST_PICTURE_BYTES = 30_000_000
_MOST_IN_THE_CAST = 60


class Member(NamedTuple):
    name: str
    player: str
    portrait: str


def book(room: Room, database: Database, seat: Seat, story: list[Paragraph]) -> str:
    table, state = room.table, room.table.log.knowledge.public
    casting = table.game.casting
    players = {name: state.seats[player].name for name, player in casting.players(state).items()}
    names = [*dict.fromkeys((*players, *casting.everyone(state)))][:_MOST_IN_THE_CAST]
    cast = [Member(name, players.get(name, ""), casting.portrait(state, name)) for name in names]
    lines = [told.line for paragraph in story for told in paragraph]
    wanted = chain((member.portrait for member in cast), (line.picture for line in lines))
    seen = table.log.index.pictures_for(seat)
    addresses, room_left = {}, _MOST_PICTURE_BYTES
    for id, data in pictures.load(
        database, room.id, filter(seen.__contains__, dict.fromkeys(wanted))
    ):
        if data and (room_left := room_left - len(data)) > 0:
            addresses[id] = f"data:{MEDIA_TYPE};base64,{b64encode(data).decode()}"
    return fragment(
        "transcript.html",
        name=table.name,
        byline=transcript.byline(table),
        cast=cast,
        paragraphs=story,
        pictures=addresses,
    )
