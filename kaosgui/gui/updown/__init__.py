"""The mCOPA workspace."""
