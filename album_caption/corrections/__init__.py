"""What the owner corrects and approves: kept in album-caption.toml, and applied to the facts without a model."""
