"""Stores messages and the text of their attachments, live or from an export."""
