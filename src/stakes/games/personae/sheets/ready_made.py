"""A quick start: six travellers, four foes, and a situation."""

from stakes.games.personae.sheets.attributes import Attributes
from stakes.games.personae.sheets.sheet import Sheet, validated
from stakes.games.personae.sheets.traits import Enhancement, Preternae, Skill, Sphere
from stakes.rules import find

CHARACTERS = (
    Sheet(
        "Brannoch",
        attributes=Attributes(2, 2, 2, 1, 0, 3),
        skills=(Skill("Halberd", 3, "stature"), Skill("Wrestle", 3, "stature"), Skill("Defend", 3)),
        enhancements=(
            Enhancement("Drilled", "dice", skill="Halberd"),
            Enhancement("Old shield", "bonus", skill="Defend", superior=True),
            Enhancement(
                "Army mail",
                "armour",
                background=True,
                limit="encounter",
                text="It turns one good blow, and then wants mending.",
            ),
        ),
        gear=("Halberd", "Bedroll", "Discharge papers"),
        notes="A discharged soldier who still stands watch every night.",
    ),
    Sheet(
        "Isaude",
        attributes=Attributes(1, 2, 2, 3, 2, 0),
        skills=(Skill("Kindle", 3, "resolve"), Skill("Steel", 3), Skill("Study", 3)),
        enhancements=(
            Enhancement("Steady flame", "reroll", skill="Kindle"),
            Enhancement("Burning stare", "bonus", skill="Impose"),
        ),
        preternae=(
            Preternae("Cinder lash", "Kindle", 2, targets=1, text="A whip of embers."),
            Preternae(
                "Lantern ward",
                "Kindle",
                0,
                "maintain",
                targets=1,
                text="Nothing drowned can bear its light.",
            ),
        ),
        spheres=(Sphere("Old treaties"), Sphere("River cant", "language")),
        gear=("Lamplighter’s pole", "Flask of oil"),
        notes="A lamplighter who learned what else will burn.",
    ),
    Sheet(
        "Pike",
        attributes=Attributes(2, 2, 3, 0, 1, 2),
        skills=(Skill("Knives", 3, "cunning"), Skill("Sneak", 3, "cunning"), Skill("Discern", 3)),
        enhancements=(
            Enhancement("Feint", "force_reroll", skill="Knives"),
            Enhancement("Between the ribs", "hits", skill="Knives"),
            Enhancement("Soft boots", "dice", skill="Sneak"),
            Enhancement(
                "Off hand",
                "follow_up",
                skill="Knives",
                background=True,
                text="They watch the wrong knife.",
            ),
        ),
        gear=("Two knives", "Lockpicks"),
        spheres=(Sphere("Locks"),),
        notes="A thief, retired twice.",
    ),
    Sheet(
        "Odile",
        attributes=Attributes(3, 2, 2, 0, 1, 2),
        skills=(Skill("Charm", 3, "competence"), Skill("Rapier", 3, "cunning"), Skill("Argue", 3)),
        enhancements=(
            Enhancement("Silver tongue", "dice", skill="Charm"),
            Enhancement("The last word", "reroll", skill="Argue"),
            Enhancement(
                "A precedent",
                "bonus",
                2,
                "Argue",
                background=True,
                limit="scene",
                text="She knows a case just like this one.",
            ),
        ),
        gear=("Rapier", "The bridge charter"),
        spheres=(Sphere("Law and tolls"),),
        notes="An advocate who has never paid a fine.",
    ),
    Sheet(
        "Tam",
        attributes=Attributes(1, 2, 2, 1, 2, 2),
        skills=(Skill("Bow", 3, "cunning"), Skill("Explore", 3), Skill("Defend", 3)),
        enhancements=(
            Enhancement("Patient aim", "bonus", skill="Bow"),
            Enhancement("Reads the ground", "dice", skill="Explore"),
            Enhancement(
                "Two arrows",
                "follow_up",
                skill="Bow",
                background=True,
                text="The second is away before the first lands.",
            ),
        ),
        preternae=(Preternae("Speak with birds", duration="maintain", targets=1),),
        gear=("Bow", "Eel line"),
        spheres=(Sphere("Rivers"), Sphere("Beasts")),
        notes="A marsh guide, more at ease with herons.",
    ),
    Sheet(
        "Mother Quill",
        attributes=Attributes(2, 2, 1, 2, 3, 0),
        skills=(Skill("Staff", 2, "stature"), Skill("Physic", 3, "knowledge"), Skill("Deduce", 3)),
        enhancements=(
            Enhancement("Seen it all", "reroll", superior=True),
            Enhancement("Poultice", "heal", background=True, text="It stings, so it is working."),
        ),
        preternae=(Preternae("Hush", "Impose", duration="maintain", targets=1),),
        gear=("Staff", "The fever medicine"),
        spheres=(Sphere("Herbs"), Sphere("Ghost lore"), Sphere("Grateful patients", "resource")),
        notes="A travelling physician with a long memory.",
    ),
)

LURKING = "The Drowned Ferryman"

FOES = (
    Sheet(
        "Tollkeeper Grue",
        "medium",
        Attributes(3, 1, 2, 2, 1, 1),
        (Skill("Crossbow", 2, "cunning"), Skill("Argue", 3)),
        (
            Enhancement(
                "Toll ledger", "armour", limit="encounter", text="He keeps it over his heart."
            ),
        ),
        notes="Wants the toll, and dares not say what it buys.",
        secret_notes="It buys off the Ferryman.",
    ),
    Sheet(
        "Bridge guard",
        "minor",
        Attributes(1, 1, 1, 1, 0, 1),
        (Skill("Cudgel", 2, "stature"),),
        notes="Copy as many as you need.",
    ),
    Sheet(
        "The iron gate",
        "minor",
        Attributes(stature=4),
        notes="Rusted at the lower hinge.",
        obstacle=True,
    ),
    Sheet(
        LURKING,
        "major",
        Attributes(1, 2, 1, 3, 2, 3),
        (Skill("Boathook", 3, "stature"), Skill("Undertow", 3, "resolve")),
        (
            Enhancement("Cold grip", "hits", skill="Boathook"),
            Enhancement(
                "Dragged under", "follow_up", skill="Undertow", text="The river does not let go."
            ),
        ),
        (Preternae("Black water", "Undertow", hits=1, targets=3),),
        notes="Rises if anyone crosses unpaid.",
        secret_notes="The bridge took his living.",
    ),
)

OPENING = (
    "The toll at Harrow Bridge",
    "Night is falling and the river is in flood. The fever medicine in your packs must reach the "
    "town on the far bank by morning. But the iron gate is down, and Tollkeeper Grue wants a new "
    "kind of toll: one of you must stay behind until dawn. He keeps glancing at the water. "
    "What do you do?",
)

BY_NAME = {sheet.name: sheet for sheet in (*CHARACTERS, *FOES)}


def sheet_for(name_or_sheet: str | Sheet) -> Sheet:
    """Return the sheet that a study was given, whole or by a ready-made's name."""
    if isinstance(name_or_sheet, str):
        return BY_NAME[find(name_or_sheet, BY_NAME, "a file, or a ready-made")]
    return validated(name_or_sheet)
