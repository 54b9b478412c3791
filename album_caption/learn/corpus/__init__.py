"""Learning classes from folders of example photos."""
