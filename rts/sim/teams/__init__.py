"""What allies do for each other: pings and gifts."""
