"""Running studies and playtests, comparing what they find, and drawing it.

A playtest's `variants` are played in `batches`, whose scatter gives the `estimates` their margins.
`figures` gathers those, `playtest_report` and `real_play` put them in words, and `answers` and
`report_file` draw them with `charts`. `searches` try many variants. `page` answers the lab page's
questions, `dice_study` among them, in another process, so that no table waits.
"""
