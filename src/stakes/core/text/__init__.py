"""Matching the names that people type, and putting numbers and lists into sentences."""
