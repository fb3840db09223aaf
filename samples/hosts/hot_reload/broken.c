/* A version with a mistake in it, which the host refuses. */
#error "the discount has yet to be decided"
