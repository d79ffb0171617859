"""The sample programme and its generator."""
