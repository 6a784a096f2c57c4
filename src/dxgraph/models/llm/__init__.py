"""Language models: behind an OpenAI-compatible server, or in this process."""
