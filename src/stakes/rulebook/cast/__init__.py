"""The sheets that a rulebook describes, and the characters who have them."""
