"""Settings, the config file with its example, the Slack manifest and the message catalogues."""
