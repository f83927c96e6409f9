"""Reads a team's own spreadsheet of todos for `weekloop todos --import`."""
