"""The Sample workspace."""
