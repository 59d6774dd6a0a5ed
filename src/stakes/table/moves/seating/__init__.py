"""Who has a seat: newcomers, those who return or leave, and bots."""
