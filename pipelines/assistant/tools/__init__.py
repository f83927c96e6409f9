"""The work behind the model's tools. Each sees only what the asker's chat may be shown."""
