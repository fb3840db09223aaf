"""Measures hone beside native builds, and prints Markdown tables."""
