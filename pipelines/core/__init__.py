"""What every workflow uses: the application, a team's transaction, jobs, the outbox and memory."""
