"""TensorFlow Serving's side of an export: version folders, warm-up requests and the load check.

Nothing here knows of tfate's models. `exporters.versions` does not import TensorFlow.
"""

__all__: list[str] = []
