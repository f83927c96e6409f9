"""Getting a team ready to be served: the questions of `weekloop init` and the checks of `weekloop doctor`."""
