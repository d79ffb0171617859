"""The embedded stack: Postgres, Redis and other processes that live as long as a command."""
