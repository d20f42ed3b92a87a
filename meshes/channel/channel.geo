// A channel between walls at y = -1 and 1, periodic over 2 pi in x and pi in z, of hexahedra.
// gmsh -3 channel.geo, with -setnumber nx 16 and so on for a finer one.
// With `crowding` above 0, the cells are thinner at the walls.
DefineConstant[nx = 8, ny = 6, nz = 6, crowding = 0];
For j In {1:ny}
    even = 2*j/ny - 1;
    tops[j - 1] = (1 + (crowding > 0 ? Tanh(crowding*even)/Tanh(Max(crowding, 1e-9)) : even))/2;
    ones[j - 1] = 1;
EndFor
Point(1) = {0, -1, 0};
edge[] = Extrude{2*Pi, 0, 0}{Point{1}; Layers{nx};};
base[] = Extrude{0, 2, 0}{Curve{edge[1]}; Layers{ones[], tops[]}; Recombine;};
box[] = Extrude{0, 0, Pi}{Surface{base[1]}; Layers{nz}; Recombine;};

Physical Surface("wall") = {box[2], box[4]};
Physical Surface("periodic_x_l") = {box[5]}; Physical Surface("periodic_x_r") = {box[3]};
Physical Surface("periodic_z_l") = {base[1]}; Physical Surface("periodic_z_r") = {box[0]};
Physical Volume("fluid") = {box[1]};
