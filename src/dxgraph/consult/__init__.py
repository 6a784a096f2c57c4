"""Front-ends that put a graph to use on a patient's case."""
