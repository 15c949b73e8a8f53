"""A lit format that repeats execution tests on each device."""
import copy
import os
from pathlib import Path

import lit.formats
import lit.Test


class OnEachDevice(lit.formats.ShTest):
    def __init__(self, devices):
        super().__init__()
        self.devices = devices

    def getTestsForPath(self, suite, path, lit_config, local_config):
        for test in super().getTestsForPath(suite, path, lit_config, local_config):
            text = Path(test.getSourcePath()).read_text(errors="replace")
            if "%run" not in text and "%python" not in text:
                yield test
                continue
            for name, (environment, features) in self.devices.items():
                variant = copy.copy(local_config)
                variant.name = f"vyre-{name}"
                variant.environment = {**local_config.environment, **environment}
                variant.available_features = local_config.available_features | features | {name}
                own = lit.Test.TestSuite(variant.name, suite.source_root,
                                         os.path.join(suite.exec_root, name), variant)
                test = lit.Test.Test(own, path, variant)
                # lit does this after discovery, but only for the suites that it made.
                own.test_times = None
                yield test
