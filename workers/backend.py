"""Celery's Redis backend, used only to count a chord's parts."""

from celery.backends import redis
from celery.loaders.app import AppLoader


class _NoSubscriptions(redis.ResultConsumer):  # type: ignore[misc]
    """Celery subscribes the sender of a chord to all its results. Nobody here reads them, so they
    would pile up in Redis, and fail noisily when collected after Redis has stopped."""

    def consume_from(self, task_id: str) -> None:
        pass


class Backend(redis.RedisBackend):  # type: ignore[misc]
    ResultConsumer = _NoSubscriptions


class Loader(AppLoader):  # type: ignore[misc]
    override_backends = dict.fromkeys(("redis", "rediss"), f"{__name__}:Backend")
