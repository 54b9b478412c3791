"""What the tagger and the recommender share: regions and words, co-attention over them, and training."""
