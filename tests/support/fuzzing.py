"""Random play with the weights that reach every move and event of our own games."""

import os
from collections import Counter

from stakes.catalogue import find_game
from stakes.core.forms.prompts import Preview
from stakes.core.refusal import Refusal
from stakes.table.moves.seating.returning import return_asked
from stakes.testing.random_play import Attempt, RandomPlay

MORE = int(os.environ.get("STAKES_FUZZ", "1"))
# Left alone, these would crowd out the play that they interrupt.
RARE = {
    "retire": 0.1, "reassign": 0.3, "pause": 0.05, "away": 0.15, "scene": 0.25, "session": 0.1,
    "cancel": 0.2, "withdraw": 0.3, "say": 0.1, "rules": 0.2, "undo": 0.4, "copy": 0.6,
    "edit": 0.2, "end_encounter": 0.6, "deescalate": 0.8, "dice": 0.2, "roll": 0.1, "import": 0.2,
    "add_bot": 0.03, "bot": 0.1, "remove": 0.05, "hand_over": 0.05, "keep_out": 0.05,
    "edit_post": 0.1, "standing": 0.1, "deadline": 0.1,
    "allow": 0.1, "invitations": 0.02, "spectators": 0.05, "show_invitation": 0.1,
    "page": 0.3, "show_page": 0.1, "remove_page": 0.1, "take_down": 0.1, "rename": 0.03,
    "prepare_scene": 0.3, "remove_scene": 1, "portrait": 0.2, "hide_page": 0.1, "shut_out": 0.1,
}  # fmt: skip
OFTEN = {
    "reveal": 5,
    "heal": 20,
    "salvage": 20,
    "carry_on": 40,
    "attack_together": 20,
    "fight": 3,
    "reorder": 2,
    "call": 3,
    "npc": 2,
    "challenge": 6,
    "compel": 3,
    "resume": 20,
    "recover": 4,
    "stabilise": 20,
    "conflict": 4,
}
# These are offered where they are likeliest to be wanted, and allowed in more places.
SELDOM_OFFERED = ("divider", "again", "answer_all", "attack_together", "fight", "stage", "invoke")


class Fuzzed(RandomPlay):
    uploads = False
    """Whether it names pictures, which have no bytes and so cannot be stored."""

    def __init__(self, game, seed, rules=None):
        super().__init__(find_game(game), seed, rules)
        self.never, self.wanted = set(), set()
        self.accepted, self.refused = Counter(), Counter()

    def weight(self, prompt):
        usual = RARE.get(prompt.move) or OFTEN.get(prompt.move, 1)
        wanted = prompt.move in self.wanted and self.accepted[prompt.move] < 3
        usual = max(usual, 12) if prompt.waiting or wanted else usual
        return 0 if prompt.move in self.never else usual

    def filled(self, seat, prompt):
        body = super().filled(seat, prompt)
        if prompt.move.endswith(("page", "_scene")):
            body["title"] = self.random.choice([*self.state.arrangements.prepared, "Ash", "Elm"])
        if prompt.move in ("page", "scene") and self.random.random() < 0.5:
            body["text"] = "Bark. %%Rot.%%"
        if prompt.move == "say" and self.random.random() < 0.3:
            body["text"] = "/blindroll 2d6"
        elif prompt.move == "say" and self.random.random() < 0.3:
            body["text"] = f"@{self.table.seats[1].name}"
        if prompt.move == "let_in":
            body["code"] = self.random.choice([*self.state.arrangements.returning])
        if prompt.move == "page" and self.random.random() < 0.2:
            return {"move": "reveal_part", "title": body["title"], "part": "%%Rot.%%"}
        if prompt.move == "page" and self.random.random() < 0.3:
            return {"move": "import_pages", "notes": [{"title": "Elm", "text": "A tree."}]}
        if prompt.move in ("npc", "character") and self.random.random() < 0.5:
            body |= {"secret_qualities": ["Venom"]} if self.game.name == "starflower" else {}
        if prompt.move == "identity":
            body["secret_notes"] = "Ash"
        if prompt.move == "portrait" and self.uploads:
            seat_ = self.table.seats[seat]
            if added := self.log.index.album.adding(seat_, "face", 1):
                self.log.append(self.table.entry(added, seat))
            body["picture"] = "face"
        if prompt.move in ("edit_post", "take_down"):
            seen = enumerate(self.log.seen_by(self.table.seats[seat]), 1)
            posts = [position for position, number in seen if self.log.post(number)]
            body["position"] = self.random.choice(posts or [1])
            if self.random.random() < 0.3:
                return {"move": "star", "position": body["position"]}
        if prompt.move == "npc":
            body["hidden"] = self.random.random() < 0.7
        if prompt.move == "correct" and self.random.random() < 0.5:
            body |= {"criticals": 2, "shock": self.random.choice([0, 0, 4]), "negated": None}
        if prompt.move == "roll":
            body["dice"] = "4d6!kh3"
        if any(f.name == "extra_hits" for f in prompt.fields) and self.random.random() < 0.7:
            body |= {"kind": "attack", "skill": None, "attribute": "stature", "extra_hits": 1}
        return body

    def step(self):
        """Try one move. Return its entry if it was accepted and did something."""
        if self.random.random() < 0.005:
            name = self.random.choice(list(self.table.seats.values())).name
            asked = return_asked(self.state, name, self.random)
            return self.log.append(self.table.entry([asked], None))
        seat, body, _ = next(self.steps(1))
        return self.send(seat, body)

    def send(self, seat, body):
        self.before = self.state
        # A sheet's preview weighs a whole shelf of traits, which is too slow to do every time.
        skipped = body["move"] in ("identity", "edit", "advance") and len(self.log.entries) % 8
        previewed = Preview() if skipped else self.table.preview(seat, body)
        prompts = self.table.view(seat).prompts
        result = self.attempt(Attempt(seat, body, None))
        if isinstance(result, Refusal):
            assert result.detail.endswith((".", "?")), result.detail
            self.refused[body["move"]] += 1
            return None
        assert not previewed.refusal
        if result and body["move"] in self.game.moves and body["move"] not in SELDOM_OFFERED:
            values = body | {"enhancement": None}
            if "actor" in body and isinstance(body.get("against"), str):
                values["against"] = [body["against"]]
            fitting = (each for each in prompts if each.move == body["move"])
            assert not all(each.refusal(values) for each in fitting), f"{body} was not offered"
        self.accepted[body["move"]] += bool(result)
        return result
