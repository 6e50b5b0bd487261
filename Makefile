# `make help` lists the targets. Every path is relative, so the checkout may have spaces in its name.

VERSION := 1.0.0
BUILD   ?= build
CFLAGS  ?= -O2 -g

# Without contraction, a seed gives the same numbers whatever the compiler or instruction set.
# The two flags after it let loops marked `omp simd` become vector code, and change no result.
LANGUAGE := -std=c11 -ffp-contract=off -fopenmp-simd -fno-trapping-math -pthread
# Clang would warn of every such loop that it leaves scalar, as under sanitizers: pass-failed.
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual \
            -Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes -Wno-pass-failed
DEFINES  := -I. -D_GNU_SOURCE -DPROJECT_VERSION='"$(VERSION)"'
LIBS     := -Wl,--as-needed -lgsl -lgslcblas -lcsv -lgmp -lm

find_files = $(sort $(shell find $(wildcard $(1)) /dev/null -name '$(2)'))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

NUMBERS := $(wildcard fib/numbers/*.c)
RETRY   := $(wildcard fib/retry/*.c)
SOURCES := $(filter-out fib/retry/examples/%,$(call find_files,bench common fib sim,*.c))
TESTS   := $(filter-out tests/fuzz/% tests/install/% tests/compatibility/program.c,$(call find_files,tests,*.c))
ASSETS  := $(wildcard scripts/plots/*.gp) common/report/report.css

MAIN_fib      := fib/numbers/cli/main.c
MAIN_fibbench := bench/main.c
MAIN_fibsim   := sim/cli/main.c
MAIN_fibretry := fib/retry/cli/main.c
NAMES    := fib fibbench fibsim fibretry
PROGRAMS := $(NAMES:%=$(BUILD)/bin/%)

# Everything but the entry points. The programs and the tests take what they use from it.
PARTS := $(call objects_of,$(filter-out %/main.c,$(SOURCES))) $(BUILD)/obj/assets.o

ifndef V
.SILENT:
endif
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: all bench simulate libraries advise fleet test lint format deps clean help FORCE

all: $(PROGRAMS) ## build the programs into build/bin

bench: all need-plot ## time the Fibonacci algorithms into results/bench
	$(BUILD)/bin/fibbench $(ARGS)

simulate: all need-plot ## compare retry policies into results/simulate
	$(BUILD)/bin/fibsim run $(ARGS)

advise: all need-plot ## recommend a policy into results/advise: ARGS='--history incidents.csv'
	$(BUILD)/bin/fibsim advise $(ARGS)

fleet: all need-plot ## test policies on many clients, into results/fleet
	$(BUILD)/bin/fibsim fleet $(ARGS)

libraries: all need-plot ## see how real libraries' defaults fare, into results/libraries
	$(BUILD)/bin/fibsim libraries $(ARGS)

test: all $(BUILD)/tests need-plot ## run the tests
	FIBRETRY_BUILD=$(BUILD) $(BUILD)/tests $(ARGS)

# Beside these goals alone, `deps` leaves out the tools for tests, lint and fuzzing.
USER_GOALS := all bench simulate advise fleet libraries install
OTHER_GOALS := $(or $(filter-out deps,$(MAKECMDGOALS)),everything)
deps: ## install missing packages with apt
	CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' sh scripts/deps.sh install \
	    $(if $(filter-out $(USER_GOALS),$(OTHER_GOALS)),,build plot fonts)

clean: ## remove what was built
	rm -rf $(BUILD)

help: ## list the targets
	sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
	    awk -F'|' '{ printf "  make %-11s %s\n", $$1, $$2 }'
	printf '\n%s\n' "ARGS='...' passes options on: make simulate ARGS='--help'. V=1 shows the commands."

# Under -j, packages come first, and nothing competes with the benchmark for the processor.
need-%: FORCE | $(filter deps,$(MAKECMDGOALS))
	CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' sh scripts/deps.sh check $*
simulate libraries advise fleet test: | $(filter bench,$(MAKECMDGOALS))
bench: | $(if $(filter test,$(MAKECMDGOALS)),$(BUILD)/tests)

# Changes when the compiler or its flags do, so that a benchmark reports the flags it was built with.
$(BUILD)/flags: need-build
	mkdir -p $(@D)
	echo '$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(VERSION)' > $@.new
	if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; echo 'Building in $(BUILD)/' >&2; fi

COMPILE = $(CC) $(DEFINES) -DBUILD_FLAGS='"$(LANGUAGE) $(CFLAGS)"' $(CPPFLAGS) $(LANGUAGE) $(EXTRA) $(CFLAGS)
LINK    = $(CC) $(LANGUAGE) $(CFLAGS) $(LDFLAGS)

$(BUILD)/obj/%.o: EXTRA = $(WARNINGS)
$(BUILD)/obj/tests/%.o: EXTRA = -Wall -Wextra
$(call objects_of,$(NUMBERS) $(RETRY)): EXTRA = $(WARNINGS) -fPIC -fvisibility=hidden
$(call objects_of,$(TESTS)): | need-test

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/obj/assets.o: $(ASSETS) scripts/embed.sh $(BUILD)/flags
	mkdir -p $(@D)
	sh scripts/embed.sh $(ASSETS) > $(@:.o=.c)
	$(COMPILE) -c $(@:.o=.c) -o $@

$(BUILD)/parts.a: $(PARTS)
	rm -f $@
	$(AR) qcs $@ $^

$(PROGRAMS): $(BUILD)/bin/%: $$(call objects_of,$$(MAIN_$$*)) $(BUILD)/parts.a
	mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

$(BUILD)/tests: $(call objects_of,$(TESTS)) $(BUILD)/parts.a
	$(LINK) $^ -lcriterion $(LIBS) -o $@

include scripts/install.mk scripts/lint.mk scripts/fuzz.mk

# One user's program on today's shared libraries, with the last release's headers and with today's.
HEADERS_old := $(wildcard tests/compatibility/release-1.0/*.h)
HEADERS_new := fib/numbers/fib.h fib/retry/fibretry.h
$(BUILD)/tests: | $(BUILD)/compatibility/old-headers $(BUILD)/compatibility/new-headers
$(BUILD)/compatibility/%-headers: tests/compatibility/program.c $$(HEADERS_$$*) $(SHARED)
	mkdir -p $(@D)
	$(LINK) $(addprefix -I,$(dir $(HEADERS_$*))) $(CPPFLAGS) $< $(SHARED) -lgmp -o $@

-include $(patsubst %.o,%.d,$(call objects_of,$(SOURCES) $(TESTS)))
