"""The requests that TensorFlow Serving replays as it loads a version. A failure stops the load."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

WARMUP_FILE = "assets.extra/tf_serving_warmup_requests"

Request = tuple[str, Mapping[str, np.ndarray]]
"""A signature's name and its inputs."""


def write_warmup(version: Path, requests: Iterable[Request]) -> None:
    path = version / WARMUP_FILE
    path.parent.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(str(path)) as writer:
        for signature, inputs in requests:
            log = PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = signature
            for name, values in inputs.items():
                dtype = tf.string if values.dtype == object else None
                request.inputs[name].CopyFrom(tf.make_tensor_proto(values, dtype))
            writer.write(log.SerializeToString())


def read_warmup(version: Path) -> Iterator[Request]:
    for record in tf.compat.v1.io.tf_record_iterator(str(version / WARMUP_FILE)):
        request = PredictionLog.FromString(record).predict_log.request
        inputs = {name: tf.make_ndarray(proto) for name, proto in request.inputs.items()}
        yield request.model_spec.signature_name, inputs
