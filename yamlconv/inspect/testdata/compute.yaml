--- !dxcontainer
Source:
  Profile: cs_6_0
  HLSL: |
    RWBuffer<uint> counts;
    [numthreads(8, 4, 1)] void main(uint i : SV_GroupIndex) { counts[i] = i; }
