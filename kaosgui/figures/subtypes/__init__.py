"""The clustered heat map, and the scores of the clusterings."""
