"""The Castmark library: everything that knows nothing of queues or of serving."""

import os

# These libraries report usage unless told otherwise before their first import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
