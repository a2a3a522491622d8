"""What any part may use: errors, files, tables of keys and Ctrl-C."""
