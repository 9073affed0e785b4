"""Decide which anchors a question is rated against, and which way its scale runs."""
