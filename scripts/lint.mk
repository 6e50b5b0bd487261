# Each file has its own stamp, so `make -j lint` runs in parallel and checks only what changed.

C_FILES := $(call find_files,bench common fib sim tests,*.[ch])
SCRIPTS := $(call find_files,scripts tests,*.sh) $(wildcard .ci/run) scripts/completion.bash
STAMPS  := $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES)))

lint: $(STAMPS) | need-all ## check layout, includes, clang-tidy, shellcheck and strict warnings
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck $(SCRIPTS)
	bash scripts/check-includes.sh $(C_FILES)

format: | need-all ## lay out the C files with clang-format
	clang-format -i $(C_FILES)

$(BUILD)/lint/%.ok: STRICT = $(WARNINGS) -Werror
$(BUILD)/lint/tests/%.ok: STRICT =
$(BUILD)/lint/tests/fuzz/%.ok: STRICT = $(WARNINGS) -Werror
$(BUILD)/lint/fib/retry/examples/%.ok: DEFINES += -Ifib/retry
$(BUILD)/lint/tests/install/%.ok: DEFINES += -Ifib/numbers -Ifib/retry
$(BUILD)/lint/%.ok: %.c .clang-tidy | need-all
	mkdir -p $(@D)
	$(CC) $(DEFINES) $(GLIB) $(CPPFLAGS) $(LANGUAGE) $(STRICT) -O2 -MMD -MP -MT $@ -MF $(@:.ok=.d) -S $< -o /dev/null
	clang-tidy --quiet $< -- $(DEFINES) $(GLIB) $(CPPFLAGS) $(LANGUAGE) $(STRICT) > $@.log 2>&1 || { cat $@.log; false; }
	mv $@.log $@

-include $(STAMPS:.ok=.d)
