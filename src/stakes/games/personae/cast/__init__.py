"""Identities at the table: the cast kit, the builder, their cards and the board."""
