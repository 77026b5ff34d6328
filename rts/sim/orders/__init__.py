"""What each unit has been told to do, and its queue."""
