# make            the tool in build/bin, with its headers and library beside it
# make demo       rewrite a sample, and run it both ways (PICTURE=file.png for your own)
# make test       the tests, with a sample of each slow check;  make test-all: with every case
# make lint       format and static checks;  make bench: timings
# make fuzz       an hour of libFuzzer on the parsers, and of random programs against plain builds.
#                 fuzz-parsers runs each parser for FUZZ_SECONDS. fuzz-images, -tasks, -networks,
#                 -agents, -pipelines and -cuda run one kind of program; FUZZ=--help lists options.
# make gpu-bundle checks and timings for a machine with a GPU; BUNDLE=--help lists the options
# make install    into PREFIX, under DESTDIR;  make uninstall;  make deb: a Debian package
#
# BUILD names another build tree, and SANITIZE=address,undefined or thread instruments it.

VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
LLVM_VERSION ?= 19
LLVM ?= /usr/lib/llvm-$(LLVM_VERSION)
PYTHON ?= /usr/bin/python3
SHARED_LIBRARY := libweft.so.$(VERSION)
SONAME := libweft.so.0

# A single goal takes every core, unless -j says otherwise.
ifeq ($(MAKELEVEL)$(word 2,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

.DELETE_ON_ERROR:
.PHONY: all runtime demo test test-all fuzz fuzz-parsers fuzzers lint format bench install uninstall \
  deb clean
all: $(BUILD)/bin/weft $(BUILD)/bin/weft-cc runtime $(BUILD)/shared/$(SHARED_LIBRARY)

# ---- Packages ----------------------------------------------------------------------------------

PACKAGES_runtime := gcc libc6-dev libpng-dev
PACKAGES_build := $(PACKAGES_runtime) libclang-$(LLVM_VERSION)-dev \
  libclang-common-$(LLVM_VERSION)-dev uthash-dev libjansson-dev libgraphviz-dev graphviz \
  libglpk-dev libxml2-dev libisl-dev
PACKAGES_standin := g++
PACKAGES_mpi := openmpi-bin libopenmpi-dev
PACKAGES_deb := $(PACKAGES_build) dpkg-dev
PACKAGES_test := $(PACKAGES_deb) g++ git pkg-config clang-$(LLVM_VERSION) libcmocka-dev \
  libsimde-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user python3-pytest \
  python3-pytest-xdist python3-numpy python3-scipy python3-pil ffmpeg \
  cmake meson ninja-build autoconf ccache groff-base libclang-rt-$(LLVM_VERSION)-dev glpk-utils spin \
  chromium fonts-dejavu-core $(PACKAGES_mpi)
PACKAGES_lint := $(PACKAGES_build) clang-format-$(LLVM_VERSION) clang-tidy-$(LLVM_VERSION) \
  libcmocka-dev libsimde-dev shellcheck node-typescript python3-venv libck-dev $(PACKAGES_mpi)
PACKAGES_bench := $(PACKAGES_build) g++ python3-venv clang-$(LLVM_VERSION) patch libck-dev \
  $(PACKAGES_mpi)

.PRECIOUS: $(BUILD)/packages/%
$(BUILD)/packages/%: Makefile
	@mkdir -p $(@D)
	@flock Makefile .ci/install-packages $(PACKAGES_$*)
	@touch $@

# ---- The tool and the library ------------------------------------------------------------------

sources = $(sort $(shell find $(1) -name '*.c'))
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o,$(call sources,analyzer transforms))
RUNTIME_SOURCES ?= $(call sources,runtime)
RUNTIME_OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o,$(RUNTIME_SOURCES))
HEADERS := $(patsubst headers/%,$(BUILD)/include/%,$(shell find headers -name '*.h' -o -name '*.cuh'))
PLATFORMS := $(patsubst analyzer/platform/data/%,$(BUILD)/share/weft/platforms/%, \
  $(wildcard analyzer/platform/data/*.json))
# A target is a folder. The first is the usual one.
TARGETS := cpu $(filter-out cpu,$(sort $(patsubst transforms/emit/%/target.c,%, \
  $(wildcard transforms/emit/*/target.c))))
PAGE := $(BUILD)/share/weft/report.html
PAGE_STYLES := $(sort $(wildcard transforms/report/page/style/*.css))
PAGE_SCRIPTS := $(sort $(wildcard transforms/report/page/script/*.js))

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings \
  -Wformat=2 -Wundef -Wvla
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -Iheaders -isystem $(LLVM)/include -isystem /usr/include/libxml2 \
  -DWEFT_VERSION='"$(VERSION)"' -D'EACH_TARGET(X)=$(foreach name,$(TARGETS),X($(name)))' \
  -DWEFT_CLANG_RESOURCES='"$(LLVM)/lib/clang/$(LLVM_VERSION)"'
INSTRUMENT := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(INSTRUMENT) -pthread -MMD -MP

$(TOOL_OBJECTS): $(BUILD)/objects/%.o: %.c | $(BUILD)/packages/build
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# -O3 lets the compiler vectorise the plain loops of the FREIA library. They are short, and up to a
# third slower where they straddle two cache lines.
$(RUNTIME_OBJECTS): $(BUILD)/objects/%.o: %.c | $(BUILD)/packages/runtime
	@mkdir -p $(@D)
	$(COMPILE) $(if $(SANITIZE),-O1,-O3) -falign-loops=64 -fPIC -c $< -o $@

FRONT := $(BUILD)/objects/transforms/cli/front.o
# These list the targets, and the folder's time shows when one has come or gone.
$(FRONT) $(BUILD)/objects/transforms/emit/target.o: transforms/emit

$(BUILD)/objects/tool.a: $(filter-out $(FRONT),$(TOOL_OBJECTS))
	rm -f $@ && $(AR) rcsT $@ $^

$(BUILD)/libexec/weft-translate: $(filter-out $(FRONT),$(TOOL_OBJECTS))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS) -pthread $^ -o $@ \
	  -L$(LLVM)/lib -Wl,-rpath,$(LLVM)/lib -lclang -ljansson -lgvc -lcgraph -lglpk -lxml2 -lisl -lm

# The linker takes from the archive only what front.c leaves to it.
$(BUILD)/bin/weft: $(FRONT) $(BUILD)/objects/tool.a | $(BUILD)/libexec/weft-translate $(PLATFORMS) \
  $(PAGE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS) -pthread $^ -o $@ -ljansson -lm

$(BUILD)/bin/weft-cc: | $(BUILD)/bin/weft
	ln -sf weft $@

$(BUILD)/lib/libweft.a: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# The exports are FREIA, MCAPI, and the functions of the headers through which generated code calls.
# GNU ld passes over a name that libweft does not define, such as an inline function's.
$(BUILD)/shared/exports: headers/weft/region.h headers/weft/stage.h headers/weft/agents.h headers/weft/tasks.h \
  headers/weft/network.h headers/weft/processes.h headers/dol.h headers/weft/dol_tables.h \
  headers/weft/pipeline.h headers/weft/profile.h headers/weft/ranks.h $(wildcard headers/weft/cuda/*.h)
	@mkdir -p $(@D)
	{ echo '{ global: freia_*; mcapi_*;'; grep -ohP '\bweft_\w+(?=\()' $^ | sort -u | sed 's/$$/;/'; \
	  echo 'local: *; };'; } >$@

# Not in lib/, so that -lweft on a build tree gives a program that needs nothing from that tree.
# It stays loaded, so that plugins which come and go share one pool and one set of statistics.
$(BUILD)/shared/$(SHARED_LIBRARY): $(RUNTIME_OBJECTS) $(BUILD)/shared/exports
	$(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS) -shared -pthread $(RUNTIME_OBJECTS) -o $@ -lpng \
	  -Wl,-soname,$(SONAME),--version-script,$(@D)/exports,-z,nodelete

$(BUILD)/include/%: headers/%
	@install -D -m 644 $< $@

$(PLATFORMS): $(BUILD)/share/weft/platforms/%: analyzer/platform/data/%
	@install -D -m 644 $< $@

$(PAGE): transforms/report/page/assemble transforms/report/page/page.html $(PAGE_STYLES) $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	$< >$@

runtime: $(BUILD)/lib/libweft.a $(HEADERS)

-include $(TOOL_OBJECTS:.o=.d) $(RUNTIME_OBJECTS:.o=.d)

clean:
	rm -rf $(BUILD)

# ---- Installation ------------------------------------------------------------------------------

ABSOLUTE_PREFIX = $(if $(filter /%,$(firstword $(PREFIX)/)),,$(CURDIR)/)$(PREFIX)
TREE = "$(DESTDIR)$(ABSOLUTE_PREFIX)"
COMPLETIONS := share/bash-completion/completions
MANUAL := share/doc/weft
# In the layout of the checkout, so that their links hold.
DOCUMENTS = README.md LICENSE headers/weft/composed.h tests/cuda/standin/README.md \
  $(wildcard doc/*.md doc/*.svg) \
  $(shell find samples -regextype egrep -regex '[-_/[:alnum:]]+\.(c|h|json|md|xml)')
INSTALLED = bin/weft bin/weft-cc libexec/weft-translate $(HEADERS:$(BUILD)/%=%) lib/libweft.a \
  lib/$(SHARED_LIBRARY) lib/$(SONAME) lib/libweft.so lib/pkgconfig/weft.pc share/man/man1/weft.1 \
  $(COMPLETIONS)/weft $(COMPLETIONS)/weft-cc $(PLATFORMS:$(BUILD)/%=%) $(PAGE:$(BUILD)/%=%) \
  $(DOCUMENTS:%=$(MANUAL)/%)

install: all
	umask 022 && mkdir -p $(addprefix $(TREE)/,$(sort $(dir $(INSTALLED))))
	install -m 755 $(BUILD)/bin/weft $(TREE)/bin
	ln -sf weft $(TREE)/bin/weft-cc
	install -m 755 $(BUILD)/libexec/weft-translate $(TREE)/libexec
	for name in $(filter include/% share/weft/%,$(INSTALLED)); do \
	  install -m 644 $(BUILD)/$$name $(TREE)/$$name || exit; done
	install -m 644 $(BUILD)/lib/libweft.a $(BUILD)/shared/$(SHARED_LIBRARY) $(TREE)/lib
	ln -sf $(SHARED_LIBRARY) $(TREE)/lib/$(SONAME)
	ln -sf $(SONAME) $(TREE)/lib/libweft.so
	.packaging/print-pc "$(ABSOLUTE_PREFIX)" $(VERSION) >$(TREE)/lib/pkgconfig/weft.pc
	chmod 644 $(TREE)/lib/pkgconfig/weft.pc
	install -m 644 doc/weft.1 $(TREE)/share/man/man1
	for name in $(DOCUMENTS); do install -m 644 $$name $(TREE)/$(MANUAL)/$$name || exit; done
	install -m 644 transforms/cli/weft.bash $(TREE)/$(COMPLETIONS)/weft
	ln -sf weft $(TREE)/$(COMPLETIONS)/weft-cc

uninstall:
	cd $(TREE) && rm -f $(INSTALLED)
	cd $(TREE) && if [ -d include/weft ]; then find include/weft -type d -empty -delete; fi
	cd $(TREE) && if [ -d share/weft ]; then find share/weft -type d -empty -delete; fi
	cd $(TREE) && if [ -d $(MANUAL) ]; then find $(MANUAL) -type d -empty -delete; fi

deb: all $(BUILD)/packages/deb
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/weft
	.packaging/build-deb $(BUILD)/deb $(VERSION) $(LLVM_VERSION)

# ---- The stand-in CUDA toolkit, for tests ------------------------------------------------------

STANDIN := tests/cuda/standin
STANDIN_SOURCES := $(wildcard $(STANDIN)/library/*.cc)
STANDIN_OBJECTS := $(STANDIN_SOURCES:%.cc=$(BUILD)/objects/%.o)
STANDIN_HEADERS := $(shell find $(STANDIN)/include -type f)
STANDIN_LANGUAGE := -std=c++17 -I$(STANDIN)/include $(filter-out %-prototypes,$(WARNINGS))

.PHONY: standin
standin: $(addprefix $(BUILD)/standin/,bin/nvcc libexec/as lib64/libcudart_static.a) \
  $(STANDIN_HEADERS:$(STANDIN)/%=$(BUILD)/standin/%)

$(BUILD)/standin/bin/nvcc: $(STANDIN)/nvcc
	@mkdir -p $(@D)
	sed 's/@INSTRUMENT@/$(INSTRUMENT)/' $< >$@.new && chmod +x $@.new && mv $@.new $@

$(BUILD)/standin/libexec/as: $(STANDIN)/as
	@install -D $< $@

$(BUILD)/standin/include/%: $(STANDIN)/include/%
	@install -D -m 644 $< $@

$(BUILD)/standin/lib64/libcudart_static.a: $(STANDIN_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# Sanitizers cannot follow the switches between fibers.
$(BUILD)/objects/$(STANDIN)/library/block.o: INSTRUMENT :=
$(STANDIN_OBJECTS): $(BUILD)/objects/%.o: %.cc | $(BUILD)/packages/standin
	@mkdir -p $(@D)
	$(CXX) $(STANDIN_LANGUAGE) $(CFLAGS) $(INSTRUMENT) -fPIC -fvisibility=hidden -MMD -MP -c $< -o $@

-include $(STANDIN_OBJECTS:.o=.d)

# ---- Demo, tests and benchmarks ----------------------------------------------------------------

demo: all
	@samples/demo/run $(BUILD) $(if $(PICTURE),"$(PICTURE)")

# A file's tests stay together, since they share what they build. One more worker than there are
# cores covers those that wait.
test-all: export EVERY_CASE := 1
test test-all: all standin $(BUILD)/packages/test
	WEFT_BUILD=$(BUILD) $(PYTHON) -m pytest -q -rfEs -n $$(($$(nproc) + 1)) --dist loadfile \
	  tests $(TESTS)

# Eight campaigns of seven minutes, and the parsers, make an hour.
FUZZ ?= --minutes 7
CAMPAIGNS_images := fuzz/campaign
CAMPAIGNS_tasks := tasks/task_campaign
CAMPAIGNS_networks := networks/network_campaign networks/rank_campaign
CAMPAIGNS_agents := agents/agent_campaign
CAMPAIGNS_pipelines := pipelines/pipeline_campaign
CAMPAIGNS_cuda := cuda/image_campaign cuda/kernel_campaign
FUZZ_AREAS := $(addprefix fuzz-,images tasks networks agents pipelines cuda)
.PHONY: $(FUZZ_AREAS)

fuzz:
	$(MAKE) -k -j1 fuzz-parsers $(FUZZ_AREAS)

$(FUZZ_AREAS): fuzz-%: all standin $(BUILD)/packages/test
	status=0; for campaign in $(CAMPAIGNS_$*); do \
	  PYTHONPATH=tests $(PYTHON) tests/$$campaign.py --build $(BUILD) $(FUZZ) || status=1; done; \
	exit $$status

FUZZ_SECONDS ?= 30
fuzz-parsers: $(BUILD)/packages/test
	PYTHONPATH=tests $(PYTHON) tests/fuzz/parsers/fuzzers.py --build $(BUILD) --seconds $(FUZZ_SECONDS)

# For a tree that clang instruments, which fuzzers.py asks for.
FUZZER_SOURCES := $(wildcard tests/fuzz/parsers/*.c)
FUZZED := analyzer/base analyzer/ir analyzer/source transforms/rewrite transforms/project/glance.c \
  transforms/cli/compiler/words.c runtime/freia/frames runtime/freia/failure.c runtime/freia/area.c
fuzzers: $(FUZZER_SOURCES:tests/fuzz/parsers/%.c=$(BUILD)/fuzzers/%)

$(BUILD)/objects/fuzzed.a: $(patsubst %.c,$(BUILD)/objects/%.o,$(call sources,$(FUZZED)))
	rm -f $@ && $(AR) rcsT $@ $^

$(BUILD)/fuzzers/%: tests/fuzz/parsers/%.c tests/fuzz/parsers/fuzzer.h $(BUILD)/objects/fuzzed.a
	@mkdir -p $(@D)
	$(COMPILE) -fsanitize=fuzzer $(filter-out %.h,$^) -o $@ \
	  -L$(LLVM)/lib -Wl,-rpath,$(LLVM)/lib,--as-needed -lclang -lpng

$(BUILD)/python/%/ready: tests/%/requirements.txt | $(BUILD)/packages/%
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install -q -r $<
	@touch $@

BENCHMARK = $(BUILD)/python/bench/bin/python tests/bench/bench.py --build $(BUILD)
bench: all $(BUILD)/python/bench/ready
	$(if $(BENCH),,$(BENCHMARK) --apps fill_holes --pictures spiral --sizes 256x256 --threads all)
	$(BENCHMARK) $(or $(BENCH),--plot $(BUILD)/performance.svg --json $(BUILD)/performance.json)
	$(if $(BENCH),,$(PYTHON) tests/bench/scaling.py --build $(BUILD))
	$(if $(BENCH),,$(PYTHON) tests/bench/schedules.py --build $(BUILD))
	$(if $(BENCH),,$(PYTHON) tests/bench/channels.py --build $(BUILD))
	$(if $(BENCH),,PYTHONPATH=tests $(PYTHON) tests/bench/ranks.py --build $(BUILD))
	$(if $(BENCH),,$(PYTHON) tests/bench/pipelines.py --build $(BUILD))
	$(if $(BENCH),,$(PYTHON) tests/bench/hmax.py --build $(BUILD))
	$(if $(BENCH),,$(PYTHON) tests/bench/exploration.py --build $(BUILD))
	$(if $(BENCH),,$(BUILD)/python/bench/bin/python tests/bench/predictions.py --build $(BUILD) \
	  --plot $(BUILD)/predictions.svg)
	$(if $(BENCH),,$(PYTHON) tests/bench/hmax_scaling.py --build $(BUILD))
	$(if $(BENCH),,$(BUILD)/python/bench/bin/python tests/bench/tasks.py --build $(BUILD))
	$(if $(BENCH),,$(BUILD)/python/bench/bin/python tests/bench/agents.py --build $(BUILD))
	$(if $(BENCH),,$(MAKE) -s bench-mcapi)

.PHONY: bench-mcapi
bench-mcapi: $(BUILD)/bench/mcapi_packets
	$<

$(BUILD)/bench/mcapi_packets: tests/bench/mcapi_packets.c $(BUILD)/lib/libweft.a | $(BUILD)/packages/bench
	@mkdir -p $(@D)
	$(COMPILE) $^ -o $@

.PHONY: gpu-bundle
gpu-bundle: all
	$(PYTHON) tests/bench/gpu/pack.py --build $(BUILD) $(BUNDLE)

# ---- Lint --------------------------------------------------------------------------------------

LINTED := $(call sources,analyzer transforms runtime samples tests)
ALL_HEADERS := $(shell find analyzer transforms runtime headers samples tests -name '*.h')
CXX_FILES := $(shell find analyzer transforms runtime headers samples tests -regextype egrep \
  -regex '.*\.(cu|cuh|cc|hh)')
FORMATTED := $(LINTED) $(ALL_HEADERS) $(CXX_FILES)
SCRIPTS = $(shell grep -rlE '^\#!.*\b(ba)?sh$$' .ci .packaging samples tests transforms)

$(BUILD)/lint/%.checked: %.c $(ALL_HEADERS) .clang-tidy | $(BUILD)/packages/lint
	@mkdir -p $(@D)
	@echo "lint $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -O2 -S $< -o /dev/null
	@clang-tidy-$(LLVM_VERSION) --quiet $< -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics
	@touch $@

$(BUILD)/lint/tests/bench/ranks_peer.checked: LANGUAGE += \
  $(addprefix -isystem ,$(shell mpicc --showme:incdirs))

# The stand-in's own programs bring in its headers.
LINTED_CXX := $(STANDIN_SOURCES) $(wildcard $(STANDIN)/programs/*.cu)
$(BUILD)/lint/%.cu.checked: STANDIN_LANGUAGE += -x c++ -include cuda_runtime.h
$(LINTED_CXX:%=$(BUILD)/lint/%.checked): $(BUILD)/lint/%.checked: % $(STANDIN_HEADERS) \
  $(filter $(STANDIN)/%h,$(CXX_FILES)) .clang-tidy | $(BUILD)/packages/lint $(BUILD)/packages/standin
	@mkdir -p $(@D)
	@echo "lint $<"
	@$(CXX) $(STANDIN_LANGUAGE) -Werror -O2 -S $< -o /dev/null
	@clang-tidy-$(LLVM_VERSION) --quiet $< -- $(STANDIN_LANGUAGE) -fno-caret-diagnostics
	@touch $@

lint: $(LINTED_CXX:%=$(BUILD)/lint/%.checked)
lint: $(LINTED:%.c=$(BUILD)/lint/%.checked) $(BUILD)/python/lint/ready
	@clang-format-$(LLVM_VERSION) --dry-run --Werror $(FORMATTED)
	$(BUILD)/python/lint/bin/ruff check -q .
	$(BUILD)/python/lint/bin/ruff format -q --check .
	shellcheck $(SCRIPTS) transforms/cli/weft.bash
	tsc --project transforms/report/page/script
	$(PYTHON) tests/lint/check_includes.py
	$(PYTHON) tests/lint/check_names.py

format: $(BUILD)/python/lint/ready
	@clang-format-$(LLVM_VERSION) -i $(FORMATTED)
	$(BUILD)/python/lint/bin/ruff format -q .
