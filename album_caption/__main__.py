"""`python -m album_caption`."""

from album_caption.cli.app import main

main()
