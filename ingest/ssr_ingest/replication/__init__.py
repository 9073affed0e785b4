"""Convert the paper's replication repository to an input batch."""
