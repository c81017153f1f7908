"""`python -m phonekit`: the command line, which a plugin provides."""

import sys

from phonekit.errors import PhonekitError
from phonekit.plugins.registry import registry

try:
    main = registry().provider("command line")
except PhonekitError as error:
    sys.exit(str(error))
main()
