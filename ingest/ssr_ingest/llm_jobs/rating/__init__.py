"""Rate survey responses with an LLM."""
