"""Where the photos were taken."""
