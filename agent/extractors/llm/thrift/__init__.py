"""The thrifty setting, in which the built-in classifier picks what the model reads."""
