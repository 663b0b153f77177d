"""One blueprint per module, each registered by name in `web.app`."""
