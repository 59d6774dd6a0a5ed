"""The questions that a designer can ask of Personae."""
