"""How a character grows: `buying` with development points, and `companions`."""
