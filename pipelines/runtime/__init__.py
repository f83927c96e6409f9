"""Runs background jobs: the engine, the table of workflows, crash recovery and status."""
