"""Choosing the photos that stand for an album."""
