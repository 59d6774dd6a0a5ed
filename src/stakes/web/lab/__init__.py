"""The routes of the lab's pages. Their work is done in another process."""
