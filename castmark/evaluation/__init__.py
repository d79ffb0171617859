"""Scores results against truth, with measures for clustering and for naming."""
