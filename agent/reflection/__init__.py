"""Checks extracted changes before a person sees them, and learns from reviewers' corrections."""
