"""From what someone typed to a `Notation`. Start at `typed`."""
