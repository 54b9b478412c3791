"""Ranking albums for a viewer from those that they liked."""
