--- !spirv
Source:
  Profile: ps_6_0
  EmbedSources: true
  HLSL: |
    struct Light { float3 direction; float2x3 basis; uint flags[2]; };
    [[vk::binding(1, 0)]] cbuffer Frame { float4x4 view; row_major float2x3 skew; Light lights[2]; };
    [[vk::binding(3, 2)]] Texture2D<float4> maps[4];
    [[vk::binding(0, 1)]] StructuredBuffer<Light> extra;
    [[vk::binding(1, 1)]] RWTexture2D<float4> image;
    [[vk::binding(2, 1)]] SamplerState linearWrap;
    struct Push { float scale; };
    [[vk::push_constant]] Push push;
    [[vk::constant_id(7)]] const float gain = 1.5;

    float4 main(float4 p : SV_Position, float2 uv : TEXCOORD1, nointerpolation uint i : INDEX) : SV_Target {
      image[p.xy] = gain * push.scale;
      return mul(view, p) + maps[i].Sample(linearWrap, uv) + extra[i].direction.x + lights[i].basis[0].x;
    }
