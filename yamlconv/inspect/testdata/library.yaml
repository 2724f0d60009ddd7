--- !dxcontainer
Source:
  Profile: lib_6_3
  HLSL: |
    struct Payload { float4 colour; };
    Buffer<float4> sky : register(t5);
    [shader("miss")] void miss(inout Payload p) { p.colour = sky[0]; }
    export float twice(float x) { return 2 * x; }
