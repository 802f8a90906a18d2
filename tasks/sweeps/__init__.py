"""From a sweep file, or keys typed at a prompt, to configurations and budgets. All private."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
