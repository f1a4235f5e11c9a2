from alternant.cli import main

main()
