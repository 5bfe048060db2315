from turnlog_cli import main

raise SystemExit(main())
