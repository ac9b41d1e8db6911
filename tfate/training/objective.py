"""What a tagger is trained to lower, in `keras.ops`."""

import keras
from keras import ops

from tfate.config import TrainingSettings
from tfate.layers.heads import Tensor


def tagging_losses(
    model: keras.Model, settings: TrainingSettings, inputs: dict[str, Tensor], tags: Tensor
) -> Tensor:
    """Return each example's negative log-likelihood, and R-Drop's penalty if that is on."""
    if "tags" in inputs:
        inputs = {**inputs, "tags": tags}
    head, mask = model.get_layer("head"), inputs["mask"]
    scores = model(inputs, training=True)["scores"]
    losses = head.loss(scores, tags, mask)
    if not settings.r_drop:
        return losses
    # R-Drop (Liang et al., 2021): two passes under different dropout should agree.
    again = model(inputs, training=True)["scores"]
    first, second = ops.log_softmax(scores), ops.log_softmax(again)
    divergence = ops.sum((ops.exp(first) - ops.exp(second)) * (first - second), axis=(1, 2))
    return (losses + head.loss(again, tags, mask) + settings.r_drop * divergence) / 2
