"""COPA: its cached stages, and the listings that are read from them."""
