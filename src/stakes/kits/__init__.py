"""What several games share. A game lists a kit in `Game.kits`, and gets its moves and events."""
