"""KEA: a language model chooses departments, from similar cases, its reflections on mistakes, and triples."""
