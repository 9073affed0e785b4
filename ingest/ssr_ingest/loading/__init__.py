"""Load a batch directory, an export or an edited survey definition into the raw tables."""
