"""What a user does. This is the public Python API."""
