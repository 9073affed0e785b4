"""Great Expectations checks on dbt's inputs (the raw tables) and outputs (the marts)."""
