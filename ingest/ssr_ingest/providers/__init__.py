"""Calls to hosted and self-hosted models: configuration, budgets, retries and the reply cache."""
