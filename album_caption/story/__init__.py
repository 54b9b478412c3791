"""From an album's facts to what is said: corrections, the plan, redaction and tags."""
