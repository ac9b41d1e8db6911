"""TensorFlow Serving's side of an export: version folders, checks, configs and servers.

Nothing here knows of tfate's models. `versions`, `deployment` and `engines` need no TensorFlow.
"""

__all__: list[str] = []
