"""Keeps todos and their issues in step, in both directions."""
