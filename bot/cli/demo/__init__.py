"""Two weeks of an invented team, played through the real pipeline."""
