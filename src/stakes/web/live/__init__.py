"""A table’s open page: what each `Screen` needs next, from `parts`, `cards` and the `story`."""
