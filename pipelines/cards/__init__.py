"""The layouts of the bot's messages, described once for all platforms."""
