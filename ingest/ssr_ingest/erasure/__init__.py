"""All SQL that deletes survey data."""
