def as_settings(variables):
    """Environment variables, as keyword arguments of `Settings`."""
    return {name.lower(): value for name, value in variables.items()}
