"""Runs tool calls with a time limit, and confirmed plans step by step."""
