"""Charts as plain SVG, and their figures as CSV."""
