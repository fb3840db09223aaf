"""What the tests, the differential runner and the benchmark share."""
