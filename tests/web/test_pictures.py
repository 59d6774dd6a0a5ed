"""Pictures are made safe to keep, served only to who may see them, and travel with their table."""

import asyncio
import io
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pillow_heif
import pytest
from fuzzing import Fuzzed
from PIL import Image, ImageCms
from serving import court, photo

from stakes import Refusal
from stakes.files.pictures import id_of, prepare
from stakes.service.rooms import Rooms
from stakes.store import pictures, tables, transfer
from stakes.store.database import Database
from stakes.store.writer import Writer
from stakes.table.table import Opening


def test_a_photo_is_turned_upright_shrunk_and_stripped(server):
    table, taken = court(server), photo((4000, 3000))
    kept = table.get("Red", f"/pictures/{table.upload('Red', taken).json()['picture']}").content
    image = Image.open(io.BytesIO(kept))
    assert (image.size, dict(image.getexif())) == ((1200, 1600), {})
    assert (b"Harrow" in taken, b"Harrow" in kept) == (True, False)


def test_a_scan_in_sixteen_bits_keeps_its_greys():
    Image.new("I;16", (8, 8), 20_000).save(scan := io.BytesIO(), "PNG")
    grey, *_ = Image.open(io.BytesIO(prepare(scan.getvalue(), ""))).getpixel((4, 4))
    assert grey == pytest.approx(78, abs=2)


def kept(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return Image.open(io.BytesIO(prepare(file.getvalue(), ""))).convert("RGB")


def test_a_large_phone_photo_comes_in():
    assert kept(Image.new("L", (8160, 6144)), "JPEG").size == (1600, 1205)


@pytest.mark.parametrize("kind", ["AVIF", "HEIF"])
def test_a_phones_own_formats_come_in(kind):
    pillow_heif.register_heif_opener()
    pixel = kept(Image.new("RGB", (64, 48), (0, 128, 128)), kind).getpixel((9, 9))
    assert pixel == pytest.approx((0, 128, 128), abs=6)


def test_colours_are_converted_from_the_pictures_own_profile():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    pixel = kept(Image.new("RGB", (8, 8), "red"), "PNG", icc_profile=swapped).getpixel((4, 4))
    assert pixel == pytest.approx((0, 0, 255), abs=6)


@pytest.mark.parametrize("ink", ["black", "white"])
def test_ink_on_a_clear_ground_shows_in_either_theme(ink):
    (drawing := Image.new("RGBA", (64, 64))).paste(ink, (0, 0, 32, 64))
    greys = kept(drawing, "PNG").convert("L")
    assert abs(greys.getpixel((8, 8)) - greys.getpixel((56, 8))) > 200


def test_what_will_not_do_is_refused_by_name(server):
    table, vast = court(server), io.BytesIO()
    Image.new("1", (9000, 8000)).save(vast, "PNG")
    for data, why in (
        (b"<svg/>", "is no picture"),
        (photo()[:700], "is damaged"),
        (vast.getvalue(), "over 65 megapixels"),
        (bytes(50_000_001), "at most 50 MB"),
    ):
        detail = table.upload("Red", data, "map.png").json()["detail"]
        assert detail.startswith("“map.png”") and why in detail


def test_a_table_holds_100_mb_and_makes_room_by_dropping_what_nothing_uses():
    now, table = [0.0], Fuzzed("starflower", 1).table
    table.clock = lambda: now[0]
    gm = table.log.knowledge.public.gm

    def add(letter):
        table.log.append(table.add_picture(gm, letter * 32, 14_000_000, "map.png"))
        return letter * 32

    def move(name, /, **fields):
        table.log.append(table.move(gm.id, {"move": name, **fields}))

    move("page", title="Kept", picture=add("a"))
    move("scene", picture=add("b"))
    move("scene")
    move("prepare_scene", title="Later", picture=add("c"))
    move("npc", name="Holt")
    move("portrait", name="Holt", picture=add("d"))
    move("page", title="Gone", picture=add("e"))
    move("remove_page", title="Gone")
    add("f")
    move("page", title="Secret", text="%%![[map.png]]%%", picture=add("0"))
    with pytest.raises(Refusal, match=r"map\.png would take .* past 100 MB"):
        add("1")
    now[0] = 4_000
    add("1")
    add("2")
    assert "".join(picture[0] for picture in table.log.index.album.sizes) == "abcd012"
    with pytest.raises(Refusal, match="past 100 MB"):
        add("3")


def test_a_dropped_picture_leaves_the_store(tmp_path, monkeypatch):
    async def fill(database):
        room, gm = await Rooms(database, Writer(database), asyncio.Event()).open(
            Opening("sealed", "T", "GM")
        )
        for data in (b"old", b"new"):
            await room.add_picture(gm, id_of(data), data, "It")
            room.table.clock = lambda: time.time() + 4_000
        return room

    monkeypatch.setattr("stakes.table.pictures.TABLE_BYTES", 5)
    with closing(Database(tmp_path)) as database, ThreadPoolExecutor(1) as pool:
        room = pool.submit(asyncio.run, fill(database)).result()
        assert pictures.ids(database, room.id) == [id_of(b"new")]
        loaded = tables.load(database, tables.record(database, room.id))
    assert loaded.log.index.pictures_for(loaded.seats[1]) == {id_of(b"new")}


def test_a_picture_is_served_and_exported_only_to_those_who_may_see_it(server, tmp_path):
    table = court(server)
    picture = table.upload("GM", photo()).json()["picture"]
    table.move("GM", "npc", name="Ghost", hidden=True)
    table.move("GM", "portrait", name="Ghost", picture=picture)

    def may_see(seat):
        exported = picture in table.get(seat, "/export").text
        assert exported == table.get(seat, f"/pictures/{picture}").is_success
        return exported

    assert (may_see("GM"), may_see("Red")) == (True, False)
    assert table.send("Red", "page", title="Mine", picture=picture).json()["code"] == "no_picture"
    table.move("GM", "reveal", name="Ghost")
    assert may_see("Red")

    file = table.get("GM", "/export").json()
    with closing(Database(tmp_path)) as database:
        restored = transfer.restore(database, json.dumps(file).encode()).record
        assert pictures.ids(database, restored.id) == [picture]
        for damaged in ({}, {picture: "AAAA"}):
            with pytest.raises(Refusal, match="damaged"):
                transfer.restore(database, json.dumps(file | {"pictures": damaged}).encode())
        transfer.erase(database, restored.id)
        assert pictures.ids(database, restored.id) == []
