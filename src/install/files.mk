cmakedir = $(libdir)/cmake/simtrack
cmake_DATA = src/install/simtrackConfig.cmake src/install/simtrackConfigVersion.cmake

# In libtool's archive our hidden names would still collide with a model's. What is installed over it is one
# object, in which they are local.
if BUILD_STATIC
noinst_DATA += src/install/libsimtrack.a
CLEANFILES += src/install/libsimtrack.a src/install/simtrack.o

src/install/libsimtrack.a: libsimtrack.la
	$(AM_V_GEN)$(CC) $(filter -flto% -O% -g% -m%,$(CFLAGS)) $(PARTIAL_LINK_FLAGS) -r -nostdlib \
		-o src/install/simtrack.o -Wl,--whole-archive .libs/libsimtrack.a -Wl,--no-whole-archive
	$(AM_V_at)$(OBJCOPY) --localize-hidden src/install/simtrack.o
	$(AM_V_at)rm -f $@ && $(AR) crs $@ src/install/simtrack.o

install-exec-hook: src/install/libsimtrack.a
	$(INSTALL_DATA) src/install/libsimtrack.a '$(DESTDIR)$(libdir)/libsimtrack.a'
endif
