"""The client against stand-in servers that are busy, slow or strict."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
import numpy as np
import pytest
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from tfate import Client, ConfigError, ServerError
from tfate.inference.remote.address import Address
from tfate.inference.remote.grpc import GrpcSession
from tfate.inference.remote.rest import RestSession

OVER = "Task size 64 is larger than maximum input batch size 5"
STATUSES = {"busy": 503, "limited": 429, "late": 504, "other": 200}


class Stub:
    """Marks the first letter of each text once for each of its letters, after its `faults`."""

    def __init__(self):
        self.faults, self.sizes = [], []

    def __call__(self, texts):
        self.sizes.append(len(texts))
        fault = self.faults.pop(0) if self.faults else None
        if fault == "slow":
            time.sleep(1)
        if fault or len(texts) > 5:
            return fault or "large"
        counts = np.int32(list(map(len, texts)))
        ones = np.ones((len(texts), max(counts)), np.int32)
        outputs = {"starts": 0 * ones, "ends": ones, "confidences": ones / 2}
        # Further outputs have a width of their own, which is often 0.
        noted = np.int32(counts > 5)
        notes = np.full((len(texts), max(noted)), "", object)
        notes[noted == 1] = "long"
        outputs |= {"note_counts": noted, "notes": notes, "note_ends": np.int32(notes != "")}
        return outputs | {"counts": counts, "too_long": counts < 0}


def rest_server(stub):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            found = stub(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["inputs"])
            status = 200 if isinstance(found, dict) else STATUSES.get(found, 400)
            answer = {"error": OVER if found == "large" else found}
            if isinstance(found, dict):
                answer = {"outputs": {name: each.tolist() for name, each in found.items()}}
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    return server.server_port, lambda: (server.shutdown(), server.server_close())


def grpc_server(stub):
    class Servicer(prediction_service_pb2_grpc.PredictionServiceServicer):
        def Predict(self, request, context):
            assert (request.model_spec.name, request.model_spec.version.value) == ("m", 3)
            found = stub(tf.make_ndarray(request.inputs["text"]))
            if found == "limited":
                context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, found)
            if found in ("busy", "late"):  # A gRPC proxy reports a 504 as UNAVAILABLE.
                context.abort(grpc.StatusCode.UNAVAILABLE, found)
            if isinstance(found, str) and found != "other":
                context.abort(grpc.StatusCode.INVALID_ARGUMENT, OVER if found == "large" else found)
            outputs = {} if found == "other" else found
            protos = {name: tf.make_tensor_proto(each) for name, each in outputs.items()}
            return predict_pb2.PredictResponse(outputs=protos)

    server = grpc.server(ThreadPoolExecutor(2))
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(Servicer(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    return port, lambda: server.stop(0).wait()


@pytest.fixture(params=["http", "grpc"])
def stub(request):
    stub = Stub()
    port, stub.stop = {"http": rest_server, "grpc": grpc_server}[request.param](stub)
    stub.url = f"{request.param}://127.0.0.1:{port}/v1/models/m/versions/3"
    yield stub
    stub.stop()


def test_large_inputs_are_split_and_keep_their_order(stub):
    lengths = [3 + number % 7 for number in range(150)]
    found = Client(stub.url).extract(f"{n:x>{size}}" for n, size in enumerate(lengths))
    assert list(map(len, found)) == lengths and max(stub.sizes) == 64


@pytest.mark.parametrize("long", [None, 0, 11])
def test_halves_of_any_outputs_are_joined_with_the_models_padding(stub, long):
    texts = [b"x" * (6 if row == long else 1) for row in range(12)]
    session = RestSession if stub.url.startswith("http") else GrpcSession
    outputs = session(Address.parse(stub.url), 30, 0).run({"text": np.array(texts, object)})
    counts, width = [int(row == long) for row in range(12)], int(long is not None)
    assert outputs["note_counts"].tolist() == counts
    assert outputs["notes"].astype(str).tolist() == [["long" * n] * width for n in counts]
    assert outputs["note_ends"].tolist() == [[n] * width for n in counts]
    assert long is None or outputs["note_ends"].dtype.kind == "i"


@pytest.mark.parametrize("fault", ["limited", "late"])
def test_a_rate_limit_and_a_gateway_time_out_are_tried_again(stub, fault):
    stub.faults = [fault]
    assert Client(stub.url, retries=1).extract(["a"])[0][0].term == "a"


def test_a_busy_server_is_tried_again_with_growing_waits(stub, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": waits.append}))
    stub.faults = ["busy"] * 7
    assert Client(stub.url, retries=7).extract(["a"])[0][0].term == "a"
    assert len(waits) == 7 and waits[0] < waits[2] < waits[4] <= 5
    stub.faults = ["busy"] * 3
    with pytest.raises(ServerError, match="unavailable after 3 tries"):
        Client(stub.url, retries=2).extract(["a"])


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("slow", "no answer within 0.5 s"),
        ("wrong", "wrong"),
        ("other", "not that of a tfate model"),
    ],
)
def test_other_failures_are_not_tried_again(stub, fault, message):
    stub.faults = [fault]
    with pytest.raises(ServerError, match=message):
        Client(stub.url, timeout=0.5 if fault == "slow" else 30).extract(["a"])
    assert stub.sizes == [1]


def test_a_server_that_is_down_is_named(stub):
    stub.stop()
    with pytest.raises(ServerError, match=f"{stub.url}: unavailable after 2 tries"):
        Client(stub.url, retries=1).extract(["a"])


@pytest.mark.parametrize(
    "url",
    [
        "http://me:secret@localhost:1",
        "ftp://localhost/v1/models/m",
        "http://localhost:x/v1/models/m",
    ],
)
def test_a_wrong_url_shows_a_right_one(url):
    with pytest.raises(ConfigError, match="Give http://HOST:8501/v1/models/NAME") as raised:
        Client(url)
    assert "secret" not in str(raised.value)
