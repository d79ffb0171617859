"""Thin Celery tasks, and the flow that fans them out."""
