"""What the photos show."""
