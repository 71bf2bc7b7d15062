"""The Subtypes workspace."""
