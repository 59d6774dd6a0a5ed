"""Encounters: the steps between a scene and a fight, and the order of turns."""
