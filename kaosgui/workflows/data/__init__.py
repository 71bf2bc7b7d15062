"""Getting datasets in, from files, SQL and public sources, and editing them afterwards."""
