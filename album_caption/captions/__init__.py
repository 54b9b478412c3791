"""Captions: drafts, keywords, boosted candidates and the choice among them."""
