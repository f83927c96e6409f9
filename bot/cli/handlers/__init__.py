"""The work behind the larger commands, kept apart from their declarations because it is slow to import."""
