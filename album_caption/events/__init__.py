"""Cutting an album into events, and naming each event's class and place."""
