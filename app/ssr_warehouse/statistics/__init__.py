"""Numerical code that the dbt Python models share."""
