import sys

from sumlens.cli import main

sys.exit(main())
