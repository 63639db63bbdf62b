"""Studies: analysis boards that are kept."""
