# tests/install/examples.sh builds and runs these against an installed prefix.
EXTRA_DIST += examples/common.h examples/conjugate_gradients.c examples/finite_volumes.c \
	examples/flow_control.c tests/abi/flow-1 \
	examples/heat.c examples/lattice_boltzmann.c examples/pi.c examples/wave.f90 tests/install \
	tests/abi/client.c tests/abi/v1 tests/abi/v1.1
