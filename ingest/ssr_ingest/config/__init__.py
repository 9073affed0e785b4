"""Paths and the ssr.yml schema. Imports no other subpackage."""
