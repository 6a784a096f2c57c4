"""A language model in an interview, as the verifier or as the patient."""
