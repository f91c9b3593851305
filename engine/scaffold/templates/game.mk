# make builds the game, make check tests it, and make install lets --game=@NAME@ find it.
GAME = @NAME@
SOURCES = $(wildcard $(GAME).c $(GAME).cpp)
CFLAGS ?= -O2 -g -Wall -Wextra -Wno-unused-parameter
CXXFLAGS ?= -std=c++17 $(CFLAGS) -Wno-missing-field-initializers
COMPILE = $(if $(filter %.cpp,$(SOURCES)),$(CXX) $(CXXFLAGS),$(CC) $(CFLAGS))
PLUGINDIR = $(HOME)/.local/lib/puzzle-engine

# After your own PKG_CONFIG_PATH, look beside the engine that wrote this file.
PKG_CONFIG = PKG_CONFIG_PATH="$$PKG_CONFIG_PATH":@PKG_CONFIG_FOLDER@ pkg-config
ENGINE = $(shell $(PKG_CONFIG) --variable=engine puzzle-engine)
ENGINE_CFLAGS = $(shell $(PKG_CONFIG) --cflags puzzle-engine)

$(GAME).so: $(SOURCES) $(wildcard *.h)
	$(COMPILE) -shared -fPIC -fvisibility=hidden $(ENGINE_CFLAGS) $(CPPFLAGS) $(LDFLAGS) \
		-o $@ $(SOURCES) $(LDLIBS)

# answers.txt goes with levels.txt: when you change the rules or the levels, write it anew.
check: $(GAME).so
	$(ENGINE) check --game=./$(GAME).so levels.txt
	$(ENGINE) verify --game=./$(GAME).so --answers=answers.txt levels.txt

install: $(GAME).so
	install -D -m 644 $(GAME).so "$(DESTDIR)$(PLUGINDIR)/$(GAME).so"

uninstall:
	rm -f "$(DESTDIR)$(PLUGINDIR)/$(GAME).so"

clean:
	rm -f $(GAME).so

.PHONY: check install uninstall clean
