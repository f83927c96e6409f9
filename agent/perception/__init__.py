"""Reads what was posted: attachments into text, requests into commands, and messages into frames."""
