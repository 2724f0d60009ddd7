--- !spirv
Version: [[VERSION=1.3]]
Bound: [[BOUND=<none>]]
BigEndian: yes
Generator: 7
GeneratorVersion: 0b11
SpareIDs: 0o10
Schema: 1
Trailer: 00 FF
Code: |
  OpCapability !9999
  OpName %half "tab\t\xE9"
  %half = OpTypeFloat 16 ; id %6
  %12 = OpConstant %half 0x1.8p+1
  %next = OpConstant %half 0.1
  OpReturn !1 !2
  !0x20009 !0x7
