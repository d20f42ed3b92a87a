FUZZ_REPLAY = tests/fuzz/fuzz.h tests/fuzz/replay.c
FUZZ_MESH = tests/fuzz/sound_mesh.c tests/fuzz/sound_mesh.h
check_PROGRAMS += tests/fuzz/replay_config tests/fuzz/replay_formula tests/fuzz/replay_gmsh
TESTS += tests/fuzz/replay_config tests/fuzz/replay_formula tests/fuzz/replay_gmsh
tests_fuzz_replay_config_SOURCES = tests/fuzz/config.c $(FUZZ_REPLAY)
tests_fuzz_replay_formula_SOURCES = tests/fuzz/formula.c $(FUZZ_REPLAY)
tests_fuzz_replay_gmsh_SOURCES = tests/fuzz/gmsh.c $(FUZZ_MESH) $(FUZZ_REPLAY)

check_PROGRAMS += tests/fuzz/replay_system
TESTS += tests/fuzz/replay_system
tests_fuzz_replay_system_SOURCES = tests/fuzz/system.c $(FUZZ_REPLAY)

FUZZ_DAMAGE = tests/fuzz/fuzz.h tests/fuzz/damage.c tests/fuzz/h5_damage.c tests/fuzz/h5_damage.h
check_PROGRAMS += tests/fuzz/damage_h5_header tests/fuzz/damage_pyfrm tests/fuzz/damage_pyfrs
TESTS += tests/fuzz/damage_h5_header tests/fuzz/damage_pyfrm tests/fuzz/damage_pyfrs
tests_fuzz_damage_h5_header_SOURCES = tests/fuzz/h5_header.c $(FUZZ_DAMAGE)
tests_fuzz_damage_pyfrm_SOURCES = tests/fuzz/pyfrm.c $(FUZZ_MESH) $(FUZZ_DAMAGE)
tests_fuzz_damage_pyfrs_SOURCES = tests/fuzz/pyfrs.c $(FUZZ_DAMAGE)
EXTRA_DIST += tests/fuzz/README.md tests/fuzz/corpus

fuzz-gmsh fuzz-pyfrm: tests/fuzz/sound_mesh.$(OBJEXT)
fuzz-pyfrm fuzz-pyfrs: tests/fuzz/h5_damage.$(OBJEXT)
fuzz-%: tests/fuzz/%.$(OBJEXT) libcommands.la libsolver.la
	$(LINK) -fsanitize=fuzzer $(filter %.$(OBJEXT),$^) $(SOLVER_LIBS)
