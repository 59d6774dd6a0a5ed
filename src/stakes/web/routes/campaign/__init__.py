"""What a table keeps beside its play: recaps, the notebook, pictures, sheets and files."""
