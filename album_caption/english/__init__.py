"""As much English as captions need: word classes, lemmas and noun phrases."""
