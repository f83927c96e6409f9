"""The work behind the model's look-ups. Each sees only what the asker's chat may be shown."""
