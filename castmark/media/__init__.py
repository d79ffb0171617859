"""Reading video: the probe, the timeline, shots and frames."""
