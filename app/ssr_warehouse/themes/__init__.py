"""Give answers their themes, and estimate what each theme does to a score."""
