"""What a file becomes, whether draft or source: its formats, sentences and citation syntax."""
