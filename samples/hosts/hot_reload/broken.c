/* The host's pointer has another type, so this version is refused. */
double price(double list_price) { return list_price * 0.8; }
