"""A Personae table with typed dice, a Warden for Red and an Ogre for the chorus."""

from playing import Play

STATS = {"competence": 2, "prowess": 2, "cunning": 2, "resolve": 2, "knowledge": 1, "stature": 1}
STRIKE = {"name": "Strike", "rating": 3, "attribute": "stature"}
CLUB = {"name": "Club", "rating": 4, "attribute": "stature"}


def result(success, totals):
    """The state's `last`, where success is not graded."""
    return {"success": success, "totals": totals, "degree": "success" if success else "failure"}


class Bridge(Play):
    def __init__(self, warden=None, ogre=None, **rules):
        super().__init__(
            "personae", "GM", "Red", "Blue", rules={"creation": "free"} | rules, dice="typed"
        )
        self(
            "Red",
            "identity",
            **{"name": "Warden", "attributes": STATS, "skills": [STRIKE]} | (warden or {}),
        )
        self("Blue", "identity", name="Squire", attributes=STATS)
        self(
            "GM",
            "identity",
            **{"name": "Ogre", "attributes": {"stature": 1}, "skills": [CLUB]} | (ogre or {}),
        )

    def strike(self, **more):
        declared = {
            "actor": "Warden",
            "against": "Ogre",
            "kind": "attack",
            "what": "swings",
            "skill": "Strike",
        }
        return self("Red", "challenge", **declared | more)

    def club(self, **more):
        declared = {
            "actor": "Ogre",
            "against": "Warden",
            "kind": "attack",
            "what": "swings",
            "skill": "Club",
        }
        return self("GM", "challenge", **declared | more)

    def asked(self):
        """The seat that the table wants dice from, and how many."""
        for seat in ("GM", "Red", "Blue"):
            for prompt in self.prompts(seat, "faces"):
                return seat, prompt["fields"][0]["count"]
        return None

    def throw(self, *throws):
        for faces in throws:
            state = self(self.asked()[0], "faces", faces=faces)
        return state

    def win(self, succeeds=True):
        """Throw so that the actor succeeds, or fails, with no critical."""
        for face in (9, 1) if succeeds else (1, 9):
            state = self.throw([face] * self.asked()[1])
        return state

    def hit(self, **more):
        self.strike(**more)
        self("GM", "answer")
        return self.win()

    def of(self, name, *parts):
        identity = self.state()["identities"][name]
        return tuple(identity[part] for part in parts or ("hits", "shock", "status"))
