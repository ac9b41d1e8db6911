"""Running an encoder model on this machine's processor, with eight-bit arithmetic."""
