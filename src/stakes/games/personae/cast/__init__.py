"""Identities: their sheets, the limits on a new one, how one grows, and their cards."""
