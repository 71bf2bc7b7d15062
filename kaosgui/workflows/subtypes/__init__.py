"""Subtypes: one clustering and its heat map, the 16 combinations, and those over several datasets."""
