"""Compares hone with native builds of generated programs."""
