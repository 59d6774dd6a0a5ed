"""The notebook: pages that are their writer's alone until shared.

Undo passes over it, and no rule reads it. So it is kept in the log's index and not in the state,
where each seat with a private page would need a state of its own.
"""
