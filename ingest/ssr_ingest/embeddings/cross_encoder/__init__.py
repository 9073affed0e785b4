"""A fine-tuned DeBERTa that embeds a response together with its question and end labels."""
