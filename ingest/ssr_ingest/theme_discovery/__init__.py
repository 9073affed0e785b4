"""Discover the topics of a question's answers, and store them as themes."""
