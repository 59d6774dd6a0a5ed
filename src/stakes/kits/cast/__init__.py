"""Characters, for any game that describes its sheet.

A game subclasses `Sheet` and `CastState`, and lists a `Cast` of that sheet in `Game.kits`. Its
players can then make, pick, import, edit and retire characters. Its GM can also keep NPCs hidden,
reveal, copy and hand them over, and open with a quick start. Each character has a card.

`characters` holds the data and finds whom a move names. `entering` and `card_moves` hold the moves,
each beside its events, and `kit` ties them to one game.
"""
