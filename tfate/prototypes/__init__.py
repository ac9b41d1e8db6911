"""Where SoftProto's oracle words come from, and how they become soft prototypes."""
