"""One module for each `weekloop` command."""
