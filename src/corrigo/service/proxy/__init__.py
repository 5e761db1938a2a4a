"""`serve --upstream`: OpenAI's chat completions, with a guard between the model and its client."""
