"""The COPA workspace."""
