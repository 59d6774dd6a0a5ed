"""A rulebook: what it can say, and reading one with every fault at its line."""
