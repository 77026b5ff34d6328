"""The stock behaviours of units. They use only what a script can use."""
