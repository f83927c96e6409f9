"""A group chat in the terminal: one more platform, on the real pipeline."""
