"""Sets a team up to be served: the questions of `weekloop init` and the checks of `weekloop doctor`."""
