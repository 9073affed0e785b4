"""Run dbt, or the SQL that dbt has compiled."""
