"""What people type: posts, the commands in them, and rolls of their own."""
