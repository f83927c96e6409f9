"""Parses English and Chinese for the other modules: deadlines, names and words."""
