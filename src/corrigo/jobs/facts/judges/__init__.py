"""What decides whether evidence backs a claim. Each judge may pass, and the verifier is asked last."""
