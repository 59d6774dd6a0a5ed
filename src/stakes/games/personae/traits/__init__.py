"""Traits: their kinds, what each effect does, a shelf to start from, and their use in play."""
