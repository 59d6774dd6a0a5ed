"""Dice notation: reading it, rolling it and counting it exactly.

`reading` turns any text into a `Notation`: steps, which `mechanics` rolls or counts one by one.
A step that throws dice hands its `expression` to `rolling` or `counting` here, once `checks` has
paid for it from one budget of `effort`.

`stakes odds` starts in a few hundredths of a second because nothing here imports a library.
"""
