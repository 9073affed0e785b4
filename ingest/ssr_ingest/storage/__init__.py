"""The raw schema, its migrations, and the functions that write to it."""
