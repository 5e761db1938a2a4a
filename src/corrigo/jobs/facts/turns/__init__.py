"""A turn of a conversation, or an answer under a question, judged as what it asserts."""
