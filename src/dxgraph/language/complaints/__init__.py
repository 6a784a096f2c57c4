"""Reads symptoms as patients put them, in Chinese or English, as sets of notions that can be compared."""
