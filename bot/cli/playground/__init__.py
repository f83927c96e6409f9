"""The group chat of `weekloop chat`: the terminal acts as a chat platform, on the real pipeline."""
