"""The Celery app and the life of a pool."""
