"""What is learned from the user: their classes, their tags and their taste."""
