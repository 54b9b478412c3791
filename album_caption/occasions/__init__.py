"""What an album is about, from the owner, the calendar, its subjects and its class."""
