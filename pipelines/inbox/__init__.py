"""Takes what the platforms report and passes it on: messages, mentions, history and the home page."""
