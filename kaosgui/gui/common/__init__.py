"""Widgets and services that the workspaces share."""
