"""The rules. A file holds one component's definition, its columns and its system."""
