"""`python -m album_caption`."""

from album_caption.cli.main import main

main()
