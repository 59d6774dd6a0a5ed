"""The lab's routes: `asking`, `saving`, `rulebooks` and their `versions`.

`working` hands their work to a process.
"""
