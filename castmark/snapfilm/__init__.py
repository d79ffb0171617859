"""Grouping tracks into people. Pure: arrays and dataclasses in and out."""
