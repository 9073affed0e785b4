"""Generate synthetic survey responses with an LLM, as an ordinary batch directory."""
