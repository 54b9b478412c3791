"""The owner's hides and pins: which photos they mean, wherever those are now, and leaving the hidden ones out."""
