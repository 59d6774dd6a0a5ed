"""The notebook: pages that are their writer's alone until shared.

A page's secret parts are parted from it on the way in, and stored under their writer's audience.
`reading` puts them back for that writer, and is the only way out.

Undo passes over the notebook, and no rule reads it. So it is kept in the log's index and not in the
state, where each seat with a private page would need a state of its own.
"""
