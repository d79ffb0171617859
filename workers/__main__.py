"""The pool of an embedded stack. It starts while the database is still being prepared."""

import sys

from castmark.settings import load_settings
from workers.app import QUEUES
from workers.pool import run_pool

if __name__ == "__main__":
    sys.exit(run_pool(load_settings(), QUEUES, embedded=True))
