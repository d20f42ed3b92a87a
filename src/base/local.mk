libsolver_la_SOURCES += \
	src/base/comm.h \
	src/base/error.c src/base/error.h \
	src/base/keeper.c src/base/keeper.h

libsolver_la_SOURCES += \
	src/base/atomic_file.c src/base/atomic_file.h \
	src/base/backup.c src/base/backup.h \
	src/base/launcher.c src/base/launcher.h \
	src/base/path.c src/base/path.h \
	src/base/shared_file.c src/base/shared_file.h \
	src/base/text.c src/base/text.h \
	src/base/thread.c src/base/thread.h \
	src/base/voice.c src/base/voice.h
if WITH_MPI
libsolver_la_SOURCES += src/base/comm_mpi.c
else
libsolver_la_SOURCES += src/base/comm_alone.c
endif
