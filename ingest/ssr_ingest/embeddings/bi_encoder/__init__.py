"""BERT-family sentence models on OpenVINO, built directly from their safetensors files."""
