"""Postgres tables and queries, and blobs."""
