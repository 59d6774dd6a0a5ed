"""The log as one seat may read it: in passages, by search, and as a transcript."""
