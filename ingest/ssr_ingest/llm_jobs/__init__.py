"""The jobs that prompt an LLM: rating, generation, anchor drafts and theme names."""
