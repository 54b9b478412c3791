"""Who is in the photos: faces grouped into people, their names, and an album's cast."""
