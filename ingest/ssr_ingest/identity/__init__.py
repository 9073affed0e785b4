"""Which stored row each row of an export is, if any."""
