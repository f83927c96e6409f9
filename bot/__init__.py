"""The ways in and out: chat platforms, the command line, output files and the long-running service."""
