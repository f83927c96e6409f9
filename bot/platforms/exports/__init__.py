"""Reads the files of a chat export, for any platform: from a folder or a ZIP, and as streamed JSON."""
