"""Users' files in, result tables out. Nothing is imported here, so that start-up stays light."""
