"""Retention, erasure of a person, and the export of what is stored about them."""
