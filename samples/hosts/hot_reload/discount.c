void log_quote(int version);

int price(int list_price) {
  log_quote(1);
  return list_price - list_price / 10;
}
