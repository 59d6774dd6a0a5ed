"""What only whoever runs the server may do, and the hosts whom they let in."""
