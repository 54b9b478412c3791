"""`search` and `similar`: an index of a library, and ways to rank it."""
