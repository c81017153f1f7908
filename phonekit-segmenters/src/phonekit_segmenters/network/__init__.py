"""The boundary network: run with onnxruntime, and fitted with torch."""
