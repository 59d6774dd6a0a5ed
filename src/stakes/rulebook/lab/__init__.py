"""A rulebook with nobody at the table: its faults in play, its exact odds, and its bots.

Each of these runs the machine with `Players` of its own, and with no events. `trying` and
`weighing` serve the `odds`, the `bots` and the search for `loopholes`. A `playtest` plays each
`session` with its `characters`, and its `findings` come from its `counting`.
"""
