"""A regular package, so that it is found before the `tests` package that emoji-data-python installs."""
