"""What a figure shows, as plain data; how that is drawn; and its export."""
