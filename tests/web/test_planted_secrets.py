"""Marked secrets go in by every way, play goes on at random, and none comes out by any way."""

from itertools import count
from random import Random

import msgspec
import pytest
from fuzzing import MORE
from serving import photo

from stakes.core.forms.filling import at_random
from stakes.core.forms.prompts import Prompt
from stakes.rulebook.house_rules import example

SEATS = ("GM", "Red", "Blue")
# These would rightly give a secret away, or stop play.
LEFT_OUT = {"hand_over", "remove", "rename", "reassign", "pause", "bot", "add_bot", "rulebook"}
SECRET_PARTS = (
    "%%{}%%",
    "<!-- {} -->",
    "> [!secret]- Truth\n> {}",
    "> [!GM]\n> {}",
    "## GM Notes\n{}\n\n## Looks",
    "[[{}|a steward]]",
    "[a steward]({}.md)",
)
API = (
    *("", "/log", "/export", "/notebook", "/contents", "/sheets", "/search?q=planted"),
    *("/transcript", "/transcript?format=html", "/transcript?short=true"),
    *("/recap?session=1", "/recap?session=2"),
)
PAGES = (
    *("", "/update?menu=&cast=", "/earlier?before=80", "/read", "/read?after=60", "/notebook"),
    *("/search?q=planted", "/contents", "/recap?session=1", "/rules", "/rulebook"),
    *("/rules?show=file", "/rules?show=sheets", "/rules?show=moves"),
    *("/page?title=Mill", "/page?title=Mill&as_others=true"),
)


class Garden:
    def __init__(self, server, game, seed):
        self.random, self.numbers = Random(seed), count()
        self.knowing, self.pictures = {}, {}
        book = {"rulebook": self.rulebook()} if game == "rulebook" else {}
        self.table = server.table(game, *SEATS, **book)
        self.table.move("GM", "page", title="Mill", text="It grinds.", shared=True)

    def secret(self, *knowing):
        self.knowing[mark := f"planted{next(self.numbers)}x"] = {*knowing}
        return mark

    def text(self, writer):
        part = self.random.choice(SECRET_PARTS).format(self.secret(writer))
        return f"It grinds {self.random.randint(1, 9)}.\n\n{part}\n\nAt night."

    def picture(self, seat):
        data = photo((10 + next(self.numbers), 10))
        self.pictures[picture := self.table.upload(seat, data).json()["picture"]] = {seat}
        return picture

    def rulebook(self):
        foe = f'[foes.Lurker] # {self.secret("GM")}\nsecret_notes = "{self.secret("GM")}"'
        rules = f'rules = """\n%%{self.secret("GM")}%%'
        return f"{example('close-calls').replace('rules = ' + 3 * chr(34), rules)}\n{foe}"

    def in_a_shared_page(self, seat):
        self.table.move(seat, "page", title="Mill", text=self.text(seat))

    def in_a_page_that_is_shown(self, seat):
        self.table.move(
            seat, "page", title=(title := f"Page {next(self.numbers)}"), text=self.text(seat)
        )
        self.table.move(seat, "show_page", title=title)

    def in_a_page_that_is_withdrawn(self, seat):
        title, text = self.secret(seat), self.secret(seat)
        self.table.move(seat, "page", title=title, text=text, picture=self.picture(seat))
        self.table.move(seat, "show_page", title=title)
        self.table.send(seat, self.random.choice(["hide_page", "remove_page"]), title=title)

    def in_a_long_note(self, seat):
        title = f"Saga {next(self.numbers)}"
        text = "Verse.\n" * 2_800 + "%%![[map.png]]\n" + f"{self.secret(seat)}\n" * 100 + "%%"
        note = {"title": title, "text": text, "picture": self.picture(seat)}
        self.table.move(seat, "import_pages", notes=[note])
        for each in (title, f"{title} (2)"):
            self.table.move(seat, "show_page", title=each)

    def in_a_vault(self, seat):
        folder, title = self.secret(seat), f"Inn {next(self.numbers)}"
        text = f"---\ntag: {self.secret(seat)}\n---\nAle. [[{folder}/Cellar]]\n# Secret\n![[a.png]]"
        files = [{"path": f"{folder}/a.png", "picture": self.picture(seat)}]
        notes = [{"path": f"{folder}/{title}.md", "text": text}]
        self.table.move(seat, "import_pages", notes=notes, files=files)
        self.table.move(seat, "show_page", title=title)

    def in_a_scene(self, _):
        title = f"Scene {next(self.numbers)}"
        self.table.move("GM", "prepare_scene", title=title, text=self.text("GM"))
        self.table.move("GM", "scene", prepared=title)
        self.table.move("GM", self.random.choice(["scene", "session"]), text=self.text("GM"))

    def in_a_whisper(self, seat):
        hearer = self.random.choice(SEATS)
        command = self.random.choice(["/w", "/whisper", "/msg", "/tell"])
        self.table.move(seat, "say", text=f"{command} {hearer} {self.secret(seat, hearer)}")
        for slip in (f"/wisper {hearer}", "/w Nobody", f"Hello\n/w {hearer}"):
            self.table.send(seat, "say", text=f"{slip} {self.secret()}")

    def in_a_thread(self, seat):
        hearer = self.random.choice([other for other in SEATS if other != seat])
        self.table.move(seat, "say", text=self.secret(seat, hearer), to=[hearer])
        post = self.table.get(hearer).json()["position"]
        self.table.move(hearer, "star", position=post)
        for to in (None, SEATS):
            text = f"{self.secret(seat, hearer)} @GM @Red @Blue"
            self.table.send(hearer, "say", text=text, reply_to=post, to=to)

    def in_a_page_for_chosen_seats(self, seat):
        kept, dropped = self.random.sample([other for other in SEATS if other != seat], 2)
        title, text = self.secret(seat, kept), f"{self.secret(seat, kept)}\n\n{self.text(seat)}"
        for readers in ([kept, dropped], [kept]):
            self.table.move(seat, "page", title=title, text=text, readers=readers)

    def in_a_remark(self, seat):
        self.table.move("GM", "ask_feedback")
        self.table.move(seat, "feedback", liked=self.secret(), wished=self.secret())

    def in_a_roll(self, seat):
        to = self.random.choice(SEATS)
        for command, knowing in (("/gmroll", "GM"), ("/selfroll", seat), ("/blindroll", "GM")):
            self.table.send(
                seat, "say", text=f"{command} 1d6 # {self.secret(seat, knowing)}", to=to
            )

    def on_a_sheet(self, _):
        sheet = {"name": f"Foe {next(self.numbers)}", "secret_notes": self.secret("GM")}
        self.table.send("GM", "import", sheets=[sheet], hidden=self.random.random() < 0.5)
        if self.table.game == "rulebook":
            self.table.send("GM", "rulebook", rulebook=self.rulebook())

    def play_on(self, seat):
        offered = msgspec.convert(self.table.get(seat).json()["prompts"], list[Prompt])
        usable = [prompt for prompt in offered if prompt.move not in LEFT_OUT]
        weights = [8 if it.place != "menu" or it.move == "undo" else 1 for it in usable]
        self.table.post(seat, at_random(self.random.choices(usable, weights)[0], self.random))

    def all_that_comes_out(self, seat):
        table = self.table
        get, headers = table.server.http.get, table.auth(seat)
        answers = [get(table.path + tail, headers=headers) for tail in API]
        answers += [get(f"/t/{table.id}{tail}", headers=headers) for tail in PAGES]
        assert all(each.status_code in (200, 409) for each in answers)
        with table.socket(seat, "/t", max_size=None) as socket:
            return {str(each.url): each.text for each in answers} | {"socket": socket.recv(10)}


WAYS_IN = [name for name in vars(Garden) if name.startswith(("in_", "on_"))]


@pytest.mark.parametrize("seed", range(MORE))
@pytest.mark.parametrize("game", ["starflower", "personae", "rulebook"])
def test_no_planted_secret_comes_out(server, game, seed):
    garden = Garden(server, game, seed)
    random, table = garden.random, garden.table
    for way in random.sample(WAYS_IN * 3, 3 * len(WAYS_IN)):
        getattr(garden, way)(random.choice(SEATS))
        for _ in range(3):
            garden.play_on(random.choice(SEATS))
    for seat in SEATS:
        out = garden.all_that_comes_out(seat)
        barred = [mark for mark, knowing in garden.knowing.items() if seat not in knowing]
        barred += [picture for picture, knowing in garden.pictures.items() if seat not in knowing]
        assert [(mark, way) for mark in barred for way in out if mark in out[way]] == []
        for picture in (each for each in barred if each in garden.pictures):
            assert table.get(seat, f"/pictures/{picture}").status_code == 404
        own = [mark for mark, knowing in garden.knowing.items() if seat in knowing]
        assert sum(mark in str(out) for mark in own) > len(own) / 2
