# Builds and installs the extension with PGXS. CMakeLists.txt builds the core's tests and benchmarks.
EXTENSION = pdr
MODULE_big = pdr
ROOT := $(patsubst %/,%,$(dir $(abspath $(firstword $(MAKEFILE_LIST)))))
VPATH := $(ROOT)
PDR_VERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(ROOT)/pdr.control)

SOURCES := $(sort $(wildcard $(ROOT)/src/*/*/*.cpp))
# Named for the build directory, or VPATH would reuse the source tree's objects in every other.
OBJECTS := objects/$(notdir $(CURDIR))
OBJS = $(SOURCES:$(ROOT)/src/%.cpp=$(OBJECTS)/%.o)
# In the order in which their SQL depends on one another.
SUBJECTS := fit model category joint conditional bias plot audit curation runtime
pieces_in = $(foreach subject,$(SUBJECTS),$(sort $(wildcard $(1)/$(subject)/*.sql)))
SQL_PIECES := $(ROOT)/src/sql/header.sql $(call pieces_in,$(ROOT)/src/sql)
# Each folder FROM--TO holds the pieces of one update script.
UPDATES := $(notdir $(wildcard $(ROOT)/src/sql/updates/*--*))
DATA_built = pdr--$(PDR_VERSION).sql $(UPDATES:%=pdr--%.sql)
REGRESS = $(sort $(basename $(notdir $(wildcard $(ROOT)/sql/*.sql))))
REGRESS_OPTS = --inputdir=$(ROOT) --load-extension=pdr --encoding=UTF8 --no-locale
EXTRA_CLEAN = objects

PG_CPPFLAGS = -I$(ROOT)/src -isystem $(includedir_server)
PG_CXXFLAGS = $(shell cat $(ROOT)/cxxflags.txt) -fvisibility=hidden -MMD -MP $(PDR_CXXFLAGS)
SHLIB_LINK = -lhwy_contrib -lhwy $(PDR_LDFLAGS)

# The bitcode step ignores PG_CXXFLAGS, and JIT inlining gains nothing here.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# For the link too. A server built with GCC 13 passes on a flag that earlier ones refuse for C++.
override COMPILER = $(CXX) $(filter-out -fexcess-precision=%,$(CXXFLAGS))

$(OBJECTS)/%.o: $(ROOT)/src/%.cpp $(ROOT)/cxxflags.txt
	@mkdir -p $(@D)
	$(COMPILER) $(CPPFLAGS) -c -o $@ $<

# The folders too, so that removing a piece counts as a change.
$(DATA_built): $(shell find $(ROOT)/src/sql)

pdr--$(PDR_VERSION).sql:
	awk -f $(ROOT)/src/sql/expand.awk $(SQL_PIECES) > $@

$(UPDATES:%=pdr--%.sql): pdr--%.sql:
	awk -v root=$(ROOT)/src/sql -f $(ROOT)/src/sql/expand.awk \
	  $(sort $(wildcard $(ROOT)/src/sql/updates/$*/*.sql)) > $@

# The committed files, as PGXN takes them.
.PHONY: dist
dist:
	git -C $(ROOT) archive --prefix=pdr-$(PDR_VERSION)/ -o $(CURDIR)/pdr-$(PDR_VERSION).tar.gz HEAD

-include $(OBJS:.o=.d)
