"""Running studies and playtests, comparing what they find, and drawing it.

A playtest's `variants` are played in `batches`, whose scatter gives the `estimates` their margins.
The lab page's `questions` are answered by a `worker` in another process, so that no table waits.
"""
