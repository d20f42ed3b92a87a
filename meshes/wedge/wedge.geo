// The upper half of a wedge of length 1, whose sides slope at 15 degrees, in quadrilaterals.
// gmsh -2 wedge.geo; add -setnumber refine 2 for twice as many cells each way.
DefineConstant[refine = 1];
rise = Tan(15*Pi/180);

Point(1) = {-0.15, 0, 0}; Point(2) = {0, 0, 0}; Point(3) = {1, rise, 0};
Point(4) = {1, 1 + rise, 0}; Point(5) = {0, 1, 0}; Point(6) = {-0.15, 1, 0};
For i In {1:6}
  Line(i) = {i, i%6 + 1};
EndFor
Line(7) = {2, 5};
Curve Loop(1) = {1, 7, 5, 6}; Plane Surface(1) = {1};
Curve Loop(2) = {2, 3, 4, -7}; Plane Surface(2) = {2};

Transfinite Curve{1, 5} = 3*refine + 1;
Transfinite Curve{2, 3, 4, 6, 7} = 20*refine + 1;
Transfinite Surface{:}; Recombine Surface{:};

Physical Curve("symmetry") = {1};
Physical Curve("wall") = {2};
Physical Curve("outlet") = {3};
Physical Curve("inlet") = {4, 5, 6};
Physical Surface("fluid") = {1, 2};
