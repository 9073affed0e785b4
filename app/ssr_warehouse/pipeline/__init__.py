"""The steps that write to a state directory: ingest, build, publish and erase."""
