"""The six attributes, and the twelve skills that everyone has."""

from typing import Annotated, Literal, get_args

from stakes.rules import Data, Meta, about

AttributeName = Literal["competence", "prowess", "cunning", "resolve", "knowledge", "stature"]
ATTRIBUTES: tuple[AttributeName, ...] = get_args(AttributeName)
SHORT = dict(zip(("com", "pro", "cng", "res", "kno", "sta"), ATTRIBUTES, strict=True))
AUTOMATIC: dict[str, AttributeName] = {
    "Argue": "competence",
    "Counter": "competence",
    "Prepare": "prowess",
    "Assess": "prowess",
    "Explore": "cunning",
    "Discern": "cunning",
    "Impose": "resolve",
    "Steel": "resolve",
    "Study": "knowledge",
    "Deduce": "knowledge",
    "Repel": "stature",
    "Defend": "stature",
}

Attribute = Annotated[AttributeName, Meta(extra={"aliases": SHORT})]
Score = Annotated[int, Meta(ge=0, le=100)]
TITLES = {name: name.title() for name in ATTRIBUTES}


def _score(name: str) -> Meta:
    skills = ", ".join(skill for skill, attribute in AUTOMATIC.items() if attribute == name)
    return about(name.title(), skills, value=1, required=False)


class Attributes(Data):
    competence: Annotated[Score, _score("competence")] = 0
    prowess: Annotated[Score, _score("prowess")] = 0
    cunning: Annotated[Score, _score("cunning")] = 0
    resolve: Annotated[Score, _score("resolve")] = 0
    knowledge: Annotated[Score, _score("knowledge")] = 0
    stature: Annotated[Score, _score("stature")] = 0

    def __getitem__(self, attribute: str) -> int:
        score: int = getattr(self, attribute)
        return score

    @property
    def total(self) -> int:
        return sum(self[attribute] for attribute in ATTRIBUTES)

    @property
    def strongest(self) -> AttributeName:
        return max(ATTRIBUTES, key=self.__getitem__)
