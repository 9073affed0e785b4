"""The HTML report, made from the published marts alone."""
