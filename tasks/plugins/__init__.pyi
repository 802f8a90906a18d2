from .sources import Plugin as Plugin
