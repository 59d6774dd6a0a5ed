"""Identities: their sheets, the limits on a new one, the builder, and their cards."""
