"""What the flows stand on: planning, the dispatcher, pools, local servers, the run's record."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
