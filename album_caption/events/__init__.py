"""Cutting an album into trips and events."""
