"""What people do with a course, one use case a file. The command line and the pages share them."""
