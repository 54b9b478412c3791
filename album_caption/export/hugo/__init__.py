"""The writer for Hugo. It starts in pages.py."""
