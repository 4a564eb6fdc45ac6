# The models see only the installed headers, as a user's would. With -no-install each is the program itself
# and not libtool's wrapper script, which would be counted when a run is timed.
MODEL_CPPFLAGS = $(PUBLIC_CPPFLAGS) -I$(srcdir)/models
MODEL_LIBS = models/libmodels.la libsimtrack.la

noinst_LTLIBRARIES += models/libmodels.la
models_libmodels_la_CPPFLAGS = $(MODEL_CPPFLAGS)
models_libmodels_la_SOURCES = \
	models/kernel/kernel.c models/kernel/kernel.h \
	models/kernel/program.c models/kernel/program.h \
	models/kernel/random.h \
	models/components/arbiter.c models/components/arbiter.h \
	models/components/cache.c models/components/cache.h \
	models/components/dram.c models/components/dram.h \
	models/components/link.c models/components/link.h \
	models/components/packet.c models/components/packet.h \
	models/components/queue.c models/components/queue.h \
	models/components/router.c models/components/router.h \
	models/components/sink.c models/components/sink.h \
	models/components/source.c models/components/source.h \
	models/programs/core.c models/programs/core.h \
	models/programs/grid.c models/programs/grid.h \
	models/programs/workload.c models/programs/workload.h

noinst_PROGRAMS += models/mesh models/ring models/cpu

models_mesh_SOURCES = models/programs/mesh.c
models_mesh_CPPFLAGS = $(MODEL_CPPFLAGS)
models_mesh_LDFLAGS = -no-install
models_mesh_LDADD = $(MODEL_LIBS)

models_ring_SOURCES = models/programs/ring.c
models_ring_CPPFLAGS = $(MODEL_CPPFLAGS)
models_ring_LDFLAGS = -no-install
models_ring_LDADD = $(MODEL_LIBS)

models_cpu_SOURCES = models/programs/cpu.c
models_cpu_CPPFLAGS = $(MODEL_CPPFLAGS)
models_cpu_LDFLAGS = -no-install
models_cpu_LDADD = $(MODEL_LIBS)

if HAVE_MPI
MPI_CPPFLAGS = $(patsubst -I%,-isystem %,$(MPI_CFLAGS))
LINT_FLAGS += $(MPI_CPPFLAGS)
noinst_PROGRAMS += models/mesh-mpi
models_mesh_mpi_SOURCES = models/programs/mesh_mpi.c
models_mesh_mpi_CPPFLAGS = $(MODEL_CPPFLAGS) $(MPI_CPPFLAGS)
models_mesh_mpi_LDFLAGS = -no-install
models_mesh_mpi_LDADD = $(MODEL_LIBS) $(MPI_LIBS)
endif

LINT_FLAGS += -I$(srcdir)/models
