"""The report of `weekloop report`: one self-contained HTML page."""
