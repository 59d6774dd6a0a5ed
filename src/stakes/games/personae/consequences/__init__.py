"""What a challenge can bring about, and other moves too.

Those are `wounds`, the `turns` that are used up, `escalation`, `traits_in_use`, and the `earning`
of development points.
"""
