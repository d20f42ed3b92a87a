# A stepper is a row here, and the file defines NAME_stepper.
STEPPERS = \
	src/time/steppers/euler.c \
	src/time/steppers/tvd_rk3.c \
	src/time/steppers/rk4.c \
	src/time/steppers/rk4_wave.c \
	src/time/steppers/rk4_viscous.c \
	src/time/steppers/rk34.c \
	src/time/steppers/rk45.c \
	src/time/steppers/backward_euler.c \
	src/time/steppers/sdirk33.c \
	src/time/steppers/sdirk43.c

# Likewise NAME_controller. The first is the default.
CONTROLLERS = \
	src/time/controllers/none.c \
	src/time/controllers/auto.c \
	src/time/controllers/cfl.c \
	src/time/controllers/pi.c

libsolver_la_SOURCES += $(STEPPERS) $(CONTROLLERS) \
	src/time/adams.c src/time/adams.h \
	src/time/clock.c src/time/clock.h \
	src/time/controller.h \
	src/time/course.h src/time/course_steady.c src/time/course_timed.c \
	src/time/dual.c src/time/dual.h \
	src/time/dual_settings.c src/time/dual_settings.h \
	src/time/integrator.c src/time/integrator.h \
	src/time/levels.c src/time/levels.h \
	src/time/local.c src/time/local.h \
	src/time/pace.c src/time/pace.h \
	src/time/plan.c src/time/plan.h \
	src/time/reach.h \
	src/time/runge_kutta.c src/time/runge_kutta.h \
	src/time/settings.h \
	src/time/solve_record.h \
	src/time/steady.c src/time/steady.h \
	src/time/three_registers.c src/time/three_registers.h \
	src/time/stepper.h

nodist_libsolver_la_SOURCES += src/time/stepper_classes.c src/time/controller_classes.c
CLEANFILES += src/time/stepper_classes.c src/time/controller_classes.c
src/time/stepper_classes.c: build-aux/classes.sh Makefile
	$(LIST_CLASSES) stepper time/stepper.h $(STEPPERS) >$@
src/time/controller_classes.c: build-aux/classes.sh Makefile
	$(LIST_CLASSES) controller time/controller.h $(CONTROLLERS) >$@
