# `make help` lists the targets. Every path is relative, so the checkout may have spaces in its name.

VERSION := 2.0.0
BUILD   ?= build
CFLAGS  ?= -O2 -g

# Without contraction, a seed gives the same numbers whatever the compiler or instruction set.
# The two flags after it let loops marked `omp simd` become vector code, and change no result.
LANGUAGE := -std=c11 -ffp-contract=off -fopenmp-simd -fno-trapping-math -pthread
# A tiny loop that happens to cross a 64-byte line can take 1.8 times as long.
ALIGNED  := -falign-functions=64 -falign-loops=64
# Clang would warn of every such loop that it leaves scalar, as under sanitizers: pass-failed.
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual \
            -Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes -Wno-pass-failed
DEFINES  := -I. -D_GNU_SOURCE -DPROJECT_VERSION='"$(VERSION)"'
LIBS     := -Wl,--as-needed -lgsl -lgslcblas -lglib-2.0 -lcsv -ljansson -lyaml -lgmp -lm
# Looked up when first used, since `make deps` may have only just installed it.
GLIB      = $(eval GLIB := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0)))$(GLIB)

find_files = $(sort $(shell find $(wildcard $(1)) /dev/null -name '$(2)'))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
quoted     = '$(subst ','\'',$(1))'
c_string   = $(call quoted,"$(subst ",\",$(subst \,\\,$(1)))")
among      = $(filter $(1),$(MAKECMDGOALS))

NUMBERS := $(wildcard fib/numbers/*.c)
RETRY   := $(wildcard fib/retry/*.c)
SOURCES := $(filter-out fib/retry/examples/%,$(call find_files,bench common fib sim,*.c))
TESTS   := $(filter-out tests/fuzz/% tests/install/%,$(call find_files,tests,*.c))
ASSETS  := $(wildcard scripts/plots/*.gp sim/targets/templates/*) common/report/report.css

MAIN_fib      := fib/numbers/cli/main.c
MAIN_fibbench := bench/main.c
MAIN_fibsim   := sim/commands/main.c
MAIN_fibretry := fib/retry/cli/main.c
NAMES    := fib fibbench fibsim fibretry
PROGRAMS := $(NAMES:%=$(BUILD)/bin/%)

# The algorithms, compiled a second time with counters: see bench/counted.h.
COUNTED := $(patsubst %,$(BUILD)/obj/counted/%.o,recursive iterative memoized matrix doubling)

# Everything but the entry points. The programs and the tests take what they use from it.
PARTS := $(call objects_of,$(filter-out %/main.c,$(SOURCES))) $(COUNTED) $(BUILD)/obj/assets.o

# All cores, unless the command line, the environment or a parent make says how many.
ifeq ($(MAKELEVEL)$(filter -j% --jobs%,$(shell echo "$$MAKEFLAGS")),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || echo 1)
endif

ifndef V
.SILENT:
endif
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: all bench simulate libraries advise fleet traffic reference test lint format deps clean help FORCE

# Several goals take turns, so that reports print in order and nothing competes with the benchmark.
# The programs are then built by a second make, which still uses all cores.
ifeq ($(word 2,$(MAKECMDGOALS)),)
all: $(PROGRAMS) ## build the programs into build/bin
else
.NOTPARALLEL:
all: | $(call among,deps)
	$(MAKE) --no-print-directory all
endif

bench: all ## time the Fibonacci algorithms into results/bench
	$(BUILD)/bin/fibbench $(ARGS)

simulate: all ## compare retry policies into results/simulate
	$(BUILD)/bin/fibsim run $(ARGS)

advise: all ## recommend a policy into results/advise: ARGS='--history incidents.csv'
	$(BUILD)/bin/fibsim advise $(ARGS)

fleet: all ## test policies on many clients, into results/fleet
	$(BUILD)/bin/fibsim fleet $(ARGS)

traffic: all ## test retries, budgets and breakers on steady requests, into results/traffic
	$(BUILD)/bin/fibsim traffic $(ARGS)

libraries: all ## see how real libraries' defaults fare, into results/libraries
	$(BUILD)/bin/fibsim libraries $(ARGS)

reference: all ## renew the committed results in results/reference; use an idle machine
	sh scripts/reference.sh $(BUILD)/bin

test: all $(BUILD)/tests ## run the tests
	FIBRETRY_BUILD=$(BUILD) $(BUILD)/tests $(ARGS)

# Beside other goals, `deps` installs only the group of scripts/deps.sh that they need.
RUNS  := bench simulate advise fleet traffic libraries
GOALS := $(filter-out deps,$(MAKECMDGOALS))
GROUP := $(if $(filter-out all install test $(RUNS),$(or $(GOALS),any)),all,$(if $(call among,test),test,run))
DEPS   = CC=$(call quoted,$(CC)) CPPFLAGS=$(call quoted,$(CPPFLAGS)) sh scripts/deps.sh
deps: ## install missing packages with apt
	$(DEPS) install $(GROUP)

clean: ## remove what was built
	rm -rf $(BUILD)

help: ## list the targets
	sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
	    awk -F'|' '{ printf "  make %-13s %s\n", $$1, $$2 }'
	printf '\n%s\n' "ARGS='...' passes options on: make simulate ARGS='--help'. V=1 shows the commands."

need-%: FORCE | $(call among,deps)
	$(DEPS) check $*

# Changes when the compiler or its flags do, so that a benchmark reports the flags it was built with.
$(BUILD)/flags: need-run
	mkdir -p $(@D)
	printf '%s\n' $(call quoted,$(CC) $(CPPFLAGS) $(CODE) $(CFLAGS) $(LDFLAGS) $(VERSION)) > $@.new
	if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; echo 'Building in $(BUILD)/' >&2; fi

CODE    = $(LANGUAGE) $(ALIGNED)
COMPILE = $(CC) $(DEFINES) $(GLIB) -DBUILD_FLAGS=$(call c_string,$(CODE) $(CFLAGS)) $(CPPFLAGS) $(CODE) $(EXTRA) $(CFLAGS)
LINK    = $(CC) $(CODE) $(CFLAGS) $(LDFLAGS)

$(BUILD)/obj/%.o: EXTRA = $(WARNINGS)
$(BUILD)/obj/tests/%.o: EXTRA = -Wall -Wextra
$(BUILD)/obj/fib/%.o: GLIB =
$(call objects_of,$(NUMBERS) $(RETRY)): EXTRA = $(WARNINGS) -fPIC -fvisibility=hidden
$(call objects_of,$(TESTS)): | need-test

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(COUNTED): $(BUILD)/obj/counted/%.o: fib/numbers/%.c $(BUILD)/flags
	mkdir -p $(@D)
	$(COMPILE) -include bench/counted.h -MMD -MP -c $< -o $@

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

include scripts/install.mk scripts/lint.mk scripts/fuzz.mk scripts/clients.mk scripts/rig.mk

-include $(patsubst %.o,%.d,$(call objects_of,$(SOURCES) $(TESTS)) $(COUNTED))
