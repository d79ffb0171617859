"""Giving people their names. Pure: arrays and dataclasses in and out."""
