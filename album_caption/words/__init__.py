"""From draft captions to keywords, final captions, title, description and tags."""
