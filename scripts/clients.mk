# `make check-clients` runs what `fibsim export` prints in real clients: see tests/clients/check.py.

# Debian's Python packages are for its own interpreter, which may not be the first on PATH.
CLIENTS_PYTHON ?= /usr/bin/python3
P_RETRY        := p-retry@7.1.1
FIBRETRY_SO    := $(BUILD)/lib/libfibretry.so.$(VERSION)

.PHONY: check-clients

check-clients: all $(FIBRETRY_SO) $(BUILD)/clients/$(P_RETRY) ## run exported settings in real clients
	$(CLIENTS_PYTHON) -B tests/clients/check.py --build $(BUILD) --library $(FIBRETRY_SO) $(ARGS)

$(BUILD)/clients/$(P_RETRY): | need-all
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
	    --loglevel=error $(P_RETRY)
	touch $@
