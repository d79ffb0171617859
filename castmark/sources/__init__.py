"""Where names come from."""
