"""A whole library: search, similar photos, interests, learned tags and recommendations."""
