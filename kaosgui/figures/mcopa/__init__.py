"""The figures of mCOPA's calls and pathways."""
