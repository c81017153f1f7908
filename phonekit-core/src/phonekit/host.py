"""What an application needs to run recipes and models, as `phonekit-app` does.

Plugins and their users need only `phonekit` itself. Names are imported on first use, and
`host.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("phonekit", __file__)
