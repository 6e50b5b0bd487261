# `make rig` holds the simulators to HAProxy and tenacity on loopback: see tests/rig/rig.py.

.PHONY: rig

rig: all | need-all ## compare fleet and traffic with real parts; ARGS=--short takes 80 s
	$(CLIENTS_PYTHON) -B tests/rig/rig.py --build $(BUILD) $(ARGS)
