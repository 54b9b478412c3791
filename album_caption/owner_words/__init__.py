"""What the owner has already told us, in the names of folders and files, in captions and in options."""
