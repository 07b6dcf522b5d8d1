"""The front that stock otter and Gradescope run, from an autograder.zip."""
