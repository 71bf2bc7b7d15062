"""The KAOS workspace."""
