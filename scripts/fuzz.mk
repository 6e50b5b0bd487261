# `make fuzz` runs each target in tests/fuzz for FUZZ_SECONDS. FUZZ='policy history' picks some.
# Corpora, logs and failing inputs stay in build/fuzz, so the next run goes on from there.

FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
FUZZ_SECONDS ?= 60
FUZZ_CC      ?= clang
FUZZ         ?= $(basename $(notdir $(FUZZ_SOURCES)))
FUZZ_CFLAGS  := -O1 -g -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow \
                -fno-sanitize-recover=all

.PHONY: fuzz

fuzz: need-all ## fuzz the parsers, each for FUZZ_SECONDS (60)
	$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' \
	    $(FUZZ:%=$(BUILD)/fuzz/targets/%)
	bash scripts/fuzz.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ)

FUZZERS := $(FUZZ_SOURCES:tests/fuzz/%.c=$(BUILD)/targets/%)
$(FUZZERS): $(BUILD)/targets/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/parts.a
	mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

-include $(patsubst %.o,%.d,$(call objects_of,$(FUZZ_SOURCES)))
