--- !hsaco
Target: gfx900
ABI: amdpal
Relocatable: true
Kernels: [ { Name: shade, Stage: ps, Code: s_endpgm } ]
