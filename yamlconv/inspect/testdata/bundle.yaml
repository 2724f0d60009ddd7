--- !offload-bundle
Entries:
  - ID: host-x86_64-unknown-linux-gnu-
  - ID: hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-
    Object:
      Format: hsaco
      Target: gfx90a:xnack-
      Kernels: [ { Name: fill, Code: s_endpgm }, { Name: scan, Code: "s_mov_b32 s40, 0\ns_endpgm" } ]
  - ID: hipv4-amdgcn-amd-amdhsa--gfx1100
    Object: { Format: hsaco, Target: gfx1100, Kernels: [ { Name: fill, Code: s_endpgm } ] }
Compression: {}
