"""Units that become other prefabs, and units that jump across the map. Both keep their handles."""
