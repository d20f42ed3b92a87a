nobase_dist_pkgdata_DATA = \
	meshes/bump/bump.geo meshes/bump/bump.ini \
	meshes/bump/bump.msh \
	meshes/burgers/burgers.geo meshes/burgers/burgers.ini \
	meshes/burgers/burgers.msh \
	meshes/cavity/cavity.geo meshes/cavity/cavity.ini \
	meshes/cavity/cavity.msh \
	meshes/channel/channel.geo meshes/channel/channel.ini \
	meshes/channel/channel.msh \
	meshes/channel-cylinder/channel-cylinder.geo meshes/channel-cylinder/channel-cylinder.ini \
	meshes/channel-cylinder/channel-cylinder.msh \
	meshes/couette/couette.geo meshes/couette/couette.ini \
	meshes/couette/couette.msh \
	meshes/cylinder/cylinder.geo meshes/cylinder/cylinder.ini \
	meshes/cylinder/cylinder.msh \
	meshes/dam-break/dam-break.geo meshes/dam-break/dam-break.ini \
	meshes/dam-break/dam-break.msh \
	meshes/euler-vortex/euler-vortex.geo meshes/euler-vortex/euler-vortex.ini \
	meshes/euler-vortex/euler-vortex.msh \
	meshes/naca0012/naca0012.geo meshes/naca0012/naca0012.ini \
	meshes/naca0012/naca0012.msh \
	meshes/scalar-mixing/scalar-mixing.geo meshes/scalar-mixing/scalar-mixing.ini \
	meshes/scalar-mixing/scalar-mixing.msh \
	meshes/sod/sod.geo meshes/sod/sod.ini \
	meshes/sod/sod.msh \
	meshes/taylor-green/taylor-green.geo meshes/taylor-green/taylor-green.ini \
	meshes/taylor-green/taylor-green.msh \
	meshes/wedge/wedge.geo meshes/wedge/wedge.ini \
	meshes/wedge/wedge.msh
