EXTRA_DIST += $(wildcard $(srcdir)/validation/*.py) validation/exchange.sh validation/manufactured.ini
