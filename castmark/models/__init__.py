"""The networks' files: which they are and where they come from."""
