"""The sheets at a table: making and showing them, and fitting them to rules that have changed."""
