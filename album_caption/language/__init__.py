"""Wording. Each language is a folder here that turns a `Story` into a `Text`."""
