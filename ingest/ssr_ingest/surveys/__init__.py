"""Survey definitions, export layouts and column suggestions.

A survey's first export creates its definition. Every later export is read by that definition.
"""
