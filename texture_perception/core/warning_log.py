"""Logs a problem that may recur in every frame only once."""

from __future__ import annotations

import logging
import re

MAX_WARNING_COUNT = 5


class WarningLog:
    """Writes up to `MAX_WARNING_COUNT` distinct warnings to `logger`, each after `prefix`."""

    def __init__(self, logger: logging.Logger, prefix: str = "") -> None:
        self._logger, self._prefix = logger, prefix
        self._templates: set[str] = set()

    @property
    def is_empty(self) -> bool:
        return not self._templates

    def warn_once(self, text: str) -> None:
        """Log `text` unless an earlier warning differs from it only in its numbers."""
        template = re.sub(r"[-+.\d]+", "", text)
        if template not in self._templates and len(self._templates) < MAX_WARNING_COUNT:
            self._templates.add(template)
            self._logger.warning("%s%s", self._prefix, text)
