import sys

from logic2text_cli import main

sys.exit(main())
