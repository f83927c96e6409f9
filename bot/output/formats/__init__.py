"""Writes todos in formats for other programs: JSON, CSV, Markdown and iCalendar."""
