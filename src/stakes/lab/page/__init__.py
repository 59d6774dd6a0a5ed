"""The lab as its page asks it.

`listing` is what is on offer, `questions` and `drafts` are what is asked, and `workers` give each
question a `process` that answers it.
"""
