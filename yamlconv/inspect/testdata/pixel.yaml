--- !dxcontainer
Source:
  Profile: ps_6_6
  EmbedSources: true
  HLSL: |
    struct Light { float3 direction; float2x3 basis; uint flags[2]; };
    cbuffer Frame : register(b1) { float4x4 view; row_major float2x3 skew; Light lights[2]; bool lit; };
    Texture2D<float4> maps[4] : register(t3, space2);
    StructuredBuffer<Light> extra : register(t0);
    RWByteAddressBuffer log : register(u0);
    SamplerState linearWrap : register(s0);

    [RootSignature("CBV(b1), SRV(t0), UAV(u0), DescriptorTable(SRV(t3, space = 2, numDescriptors = 4)), StaticSampler(s0)")]
    float4 main(float4 p : SV_Position, float2 uv : TEXCOORD1, nointerpolation uint i : INDEX) : SV_Target {
      log.Store(0, WaveActiveSum(i));
      return mul(view, p) + maps[i].Sample(linearWrap, uv) + extra[i].direction.x + lights[i].basis[0].x;
    }
