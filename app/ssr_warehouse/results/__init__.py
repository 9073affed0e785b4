"""Query the published marts."""
