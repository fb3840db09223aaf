void log_quote(int version);

int price(int list_price) {
  log_quote(0);
  return list_price;
}
