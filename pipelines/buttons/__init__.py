"""Handles button presses, with one module for each kind of card."""
