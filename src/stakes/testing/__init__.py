"""The tests that every game should pass. Subclass `Suite` in a pytest file.

The `suite` checks tables from `random_play`, and replays a `recording`.
"""

from stakes.testing.suite import Suite

__all__ = ["Suite"]
