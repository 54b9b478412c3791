"""The user's own tags and hashtags, learned from photos that they tagged."""
