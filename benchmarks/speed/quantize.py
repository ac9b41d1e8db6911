"""Write a published ONNX model with eight-bit weights: quantize.py NAME OUTPUT.

It is a process of its own, so that its memory does not count as the contestant's.
"""

import sys


def main() -> None:
    from huggingface_hub import hf_hub_download
    from onnx import load
    from onnxruntime.quantization import QuantType, quantize_dynamic

    name, output = sys.argv[1:]
    # Given a path, the quantizer would write a scratch file beside it, in the hub's cache.
    model = load(hf_hub_download(name, "onnx/model.onnx"))
    quantize_dynamic(model, output, weight_type=QuantType.QInt8)


if __name__ == "__main__":
    main()
