"""What a person meets: file formats, corpora, the report and the commands.

Each command is a function here too. It is imported on first use, and `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
