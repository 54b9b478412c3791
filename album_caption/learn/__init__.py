"""What is learned from the user: their tags and their taste."""
