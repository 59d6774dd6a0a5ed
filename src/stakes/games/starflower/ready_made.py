"""A quick start: six claimants, four of the court, and a situation."""

from stakes.games.starflower.sheet import Sheet

CHARACTERS = (
    Sheet(
        "Marshal Oriel",
        ("Never lost a siege", "The army loves her", "Cannot tell a lie", "Despises courtiers"),
    ),
    Sheet(
        "Prince Tamsin",
        ("The late queen’s eldest", "Charming when sober", "Deep in debt", "Takes any wager"),
    ),
    Sheet(
        "Abbess Ysolde",
        (
            "Hears every confession",
            "Beloved by the poor",
            "Certain she is chosen",
            "Never forgives",
        ),
    ),
    Sheet(
        "Corvin Ashgrove",
        (
            "Richest man in the realm",
            "Reads the small print",
            "Born a fishmonger",
            "Craves respect",
        ),
    ),
    Sheet(
        "Lady Senna",
        ("A spy in every house", "Skilled with poisons", "Trusts nobody", "Dotes on her brother"),
    ),
    Sheet(
        "Wren",
        ("Has the queen’s eyes", "Raised by smugglers", "Quick with a blade", "Knows no manners"),
    ),
)

FOES = (
    Sheet("The Regent", (), "Keeper of the seal", "Has outlived three monarchs", "Loath to let go"),
    Sheet("Captain Brack", (), "Palace guard", "Cannot be bribed", "Follows any written order"),
    Sheet("Envoy Lisle", (), "Foreign ambassador", "Has a fleet offshore", "Easily flattered"),
    Sheet("Old Marrow", (), "Royal gardener", "Alone can make the starflower bloom", "Gossips"),
)

OPENING = (
    "The sealed will",
    "The queen died at dusk. At dawn the starflower will open, and by custom whoever holds her "
    "will at that moment reads it out to the court. It lies in a locked casket in the glasshouse, "
    "with Captain Brack at the door. The Regent is on his way there now, to keep it safe. "
    "So are all of you. What do you do?",
)
