"""Schedules, drafts, reviews and releases the digest."""
