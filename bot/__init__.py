"""Weekloop's interfaces: the chat platforms, the command line, output files and the long-running service."""
