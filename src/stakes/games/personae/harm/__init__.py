"""Moves about harm: `care` for it, `healing` with a trait, and the chorus’s `conditions`."""
