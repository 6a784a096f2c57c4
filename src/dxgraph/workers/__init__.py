"""The stages of a build, and the code that schedules them."""
