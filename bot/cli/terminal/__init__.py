"""Prints cards, tables and reports in the terminal, and runs the prompts for reviews and plans."""
