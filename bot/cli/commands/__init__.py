"""Each command's options and help text, by topic. main.py lists the commands; handlers/ does the longer work."""
