"""How a character grows: earning development points, spending them, and companions."""
