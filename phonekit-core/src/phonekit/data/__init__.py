"""The frozen types that flow between components."""
