--- !dxcontainer
Parts:
  - Name: SHEX
    Code: |
      ps_5_0
      dcl_immediateConstantBuffer { { 1.0, 0, 0, 0} }
      printf "%d", r0.x
      sample_aoffimmi_indexable(1,0,0)(texture2d)(float,float,float,float) r0.xyzw, v1.xyxx, t0.xyzw, s0
      mad r1.xyz, -r0.xyzx, cb0[r2.x + 3].wwww, l(0.250000, 0.500000, 0.33333334, 0.000000)
      dp3_sat r0.x, r1.xyzx, |v2.xyzx {min16f}|
      iadd r2.x, r2.x, l(1)
  - Name: STAT
    Statistics: { Baseline: [] }
