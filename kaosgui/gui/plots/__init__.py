"""Figures on the screen, and the dialog that exports them."""
