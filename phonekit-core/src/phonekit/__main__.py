from phonekit.cli.app import main

main()
