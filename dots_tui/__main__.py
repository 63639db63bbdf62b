from dots_tui.cli import main

main()
