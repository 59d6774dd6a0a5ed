"""The lab as its page asks it: what is on offer, each question, and the process that answers."""
