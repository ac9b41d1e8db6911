"""A development server that answers TensorFlow Serving's REST routes."""
