"""Encounters: the steps between a scene and a fight, its order, and how it is likely to go."""
