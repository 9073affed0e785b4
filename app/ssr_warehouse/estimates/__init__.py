"""Estimates with confidence intervals: overall, by segment and by wave, and their differences."""
