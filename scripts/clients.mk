# `make check-clients` runs what `fibsim export` prints in real clients: see tests/clients/check.py.

# Debian's Python packages are for its own interpreter, which may not be the first on PATH.
CLIENTS_PYTHON ?= /usr/bin/python3
NPM_CLIENTS    := p-retry@7.1.1 cockatiel@3.2.1
FIBRETRY_SO    := $(BUILD)/lib/libfibretry.so.$(VERSION)

.PHONY: check-clients

check-clients: all $(FIBRETRY_SO) $(BUILD)/clients/installed ## run exported settings in real clients
	$(CLIENTS_PYTHON) -B tests/clients/check.py --build $(BUILD) --library $(FIBRETRY_SO) $(ARGS)

$(BUILD)/clients/installed: scripts/clients.mk | need-all
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
	    --loglevel=error $(NPM_CLIENTS)
	touch $@
