"""What a tagger is trained to lower."""

import keras
from keras import ops

from tfate.config import TrainingSettings
from tfate.layers.heads import Tensor


def tagging_losses(
    model: keras.Model,
    settings: TrainingSettings,
    inputs: dict[str, Tensor],
    tags: Tensor,
    sentiments: Tensor | None = None,
) -> Tensor:
    """Return each example's negative log-likelihood, and R-Drop's penalty if that is on."""
    if "tags" in inputs:
        inputs = {**inputs, "tags": tags}

    def one_pass() -> tuple[Tensor, Tensor]:
        outputs = model(inputs, training=True)
        losses = model.get_layer("head").loss(outputs["scores"], tags, inputs["mask"])
        if "sentiment_scores" in outputs:
            losses += model.get_layer("sentiment").loss(
                outputs["sentiment_scores"], tags, sentiments
            )
        return losses, outputs["scores"]

    losses, scores = one_pass()
    if not settings.r_drop:
        return losses
    # R-Drop (Liang et al., 2021): two passes under different dropout should agree.
    more, again = one_pass()
    first, second = ops.log_softmax(scores), ops.log_softmax(again)
    divergence = ops.sum((ops.exp(first) - ops.exp(second)) * (first - second), axis=(1, 2))
    return (losses + more + settings.r_drop * divergence) / 2
