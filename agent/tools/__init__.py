"""The tools that a model may call: their names, arguments and descriptions."""
