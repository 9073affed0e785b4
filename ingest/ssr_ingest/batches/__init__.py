"""Parse and validate the tables of an input batch."""
