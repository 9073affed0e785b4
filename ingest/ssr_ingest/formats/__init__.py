"""Convert files to rows of strings. Has no knowledge of surveys."""
