"""The running bot: `serve` and `worker`, their logs and their health endpoint."""
