# The libraries, the man pages, and the targets that ship them. docs/install.md is the manual.

PREFIX     ?= /usr/local
BINDIR     ?= $(PREFIX)/bin
LIBDIR     ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR    ?= $(PREFIX)/share
OBJCOPY    ?= objcopy

# A soname's number rises only when the library's binary interface breaks.
SONAME_fib      := libfib.so.1
SONAME_fibretry := libfibretry.so.2

ARCHIVES := $(BUILD)/lib/libfib.a $(BUILD)/lib/libfibretry.a
SHARED   := $(ARCHIVES:.a=.so.$(VERSION))
MANUALS  := $(NAMES:%=$(BUILD)/man/%.1)

OBJECTS_fib      := $(call objects_of,$(NUMBERS))
OBJECTS_fibretry := $(call objects_of,$(RETRY))
LIBS_fib         := -lgmp

# The folders reach the script in its environment, where spaces and quotes need no care.
export DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR SONAME_fib SONAME_fibretry

.PHONY: install uninstall dist

install: $(PROGRAMS) $(ARCHIVES) $(SHARED) $(MANUALS) ## install under PREFIX (/usr/local)
	sh scripts/install.sh install $(BUILD) $(VERSION) $(NAMES)

uninstall: ## remove what was installed under PREFIX
	sh scripts/install.sh uninstall $(BUILD) $(VERSION) $(NAMES)

dist: ## pack the source into build/fibretry-VERSION.tar.gz
	sh scripts/dist.sh $(BUILD) fibretry-$(VERSION)

# Under -flto, gcc must be told to give machine code. Clang does so anyway, and lacks the flag.
MACHINE_CODE = $(shell $(CC) -flinker-output=nolto-rel -E -x c /dev/null >/dev/null 2>&1 && \
                       echo -flinker-output=nolto-rel)

# One object with its hidden symbols made local, so that they cannot clash with a program's own.
$(ARCHIVES): $(BUILD)/lib/lib%.a: $$(OBJECTS_$$*)
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(MACHINE_CODE) -r -nostdlib $^ -o $(@:.a=.o)
	$(OBJCOPY) --localize-hidden $(@:.a=.o)
	rm -f $@
	$(AR) qcs $@ $(@:.a=.o)

$(SHARED): $(BUILD)/lib/lib%.so.$(VERSION): $$(OBJECTS_$$*)
	mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME_$*) $^ -Wl,--as-needed $(LIBS_$*) -o $@

$(MANUALS): $(BUILD)/man/%.1: $(BUILD)/bin/% scripts/man.sh scripts/man.awk
	mkdir -p $(@D)
	sh scripts/man.sh $< $(@D)
