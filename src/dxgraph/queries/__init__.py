"""Reading a built workspace."""
