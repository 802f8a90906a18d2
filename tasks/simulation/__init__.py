"""Playing a configuration in chunks: the job, and what workers run for it. All private."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
