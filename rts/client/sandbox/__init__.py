"""The sandbox's toolbar and its tools. `rts.match.sandbox` does their work."""
