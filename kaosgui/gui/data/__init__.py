"""Getting data in, and looking after datasets and databases."""
