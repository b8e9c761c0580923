"""The format for a device on which a rebuild checks nothing more."""

from pathlib import Path

import lit.formats
import lit.Test


class PlainShTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        if b"%rebuild" in Path(test.getSourcePath()).read_bytes():
            return lit.Test.Result(lit.Test.UNSUPPORTED, "It needs a rebuild")
        return super().execute(test, lit_config)
