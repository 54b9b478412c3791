"""Every English word and rule."""
