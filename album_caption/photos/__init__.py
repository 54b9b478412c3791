"""Files to Photo records and upright pixels."""
