"""--keep-warm: a worker that holds the models between the calls of a shell loop."""
