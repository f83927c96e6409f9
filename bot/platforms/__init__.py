"""One adapter folder for each chat platform, listed in registry.py. No SDK object leaves this package."""
