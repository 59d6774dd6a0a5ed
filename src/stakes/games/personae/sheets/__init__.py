"""What can be said of an identity from its sheet alone, with no table.

A `sheet` has `attributes` and `traits`, whose `effects` bear on a roll. `pools` turns a sheet and a
choice into dice, and `shock` says what hits do to it. `creation` and `purchases` say which sheets
are legal.
"""
