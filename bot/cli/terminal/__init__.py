"""The terminal: cards drawn as text, and the reviewer's prompts."""
