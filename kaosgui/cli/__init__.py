"""The `kaos` command."""
