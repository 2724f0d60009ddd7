// ps_6_0 ps_6_8
struct Light { float3 direction; float range; row_major float3x4 shadow; bool on; };
cbuffer Scene : register(b1) { float2 size; Light lights[3]; min16float gain; double time; }
tbuffer Bones { float4 bones[8]; }
float exposure;
static float2 copy;
ConstantBuffer<Light> sun;
Texture2D<float4> maps[4];
TextureCube<float3> sky : register(t1, space2);
Texture2D<float> depth;
Texture2DMS<uint2, 4> ids;
RWTexture2D<unorm float4> history : register(u2);
RasterizerOrderedStructuredBuffer<uint> order;
AppendStructuredBuffer<float2> hits;
SamplerState linearClamp;
SamplerComparisonState shadowing;
Texture3D unused;

struct Input {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    centroid float3 normal : NORMAL;
    float fog[2] : FOG;
    nointerpolation uint material : MATERIAL;
    float clip : SV_ClipDistance0;
    bool front : SV_IsFrontFace;
    uint sample : SV_SampleIndex;
};

void main(Input i, out float4 targets[2] : SV_Target0, out float z : SV_Depth) {
    float4 color = maps[NonUniformResourceIndex(i.material)].Sample(linearClamp, i.uv) * gain;
    for (int x = -1; x <= 1; x++)
        color.r += depth.SampleCmpLevelZero(shadowing, i.uv, i.fog[i.material], int2(x, 0));
    Light light = lights[i.material];
    color.rgb += mul(light.shadow, bones[i.sample]) + sky.SampleGrad(linearClamp, i.normal, ddx(i.normal), ddy_fine(i.normal));
    color += depth.GatherRed(linearClamp, i.uv, int2(0, 0), int2(1, 0), int2(0, 1), int2(1, 1)) + history[ids.Load(int2(size), 1)];
    clip(color.a - sun.range);
    copy = i.uv;
    if (i.front && !IsHelperLane())
        hits.Append(EvaluateAttributeCentroid(i.uv) + EvaluateAttributeSnapped(copy.yx, int2(2, 2)));
    order[0] += QuadReadAcrossX(i.material) + WaveActiveMax(i.sample);
    targets[0] = color * exposure;
    targets[1] = (float)time;
    z = maps[0].CalculateLevelOfDetail(linearClamp, i.uv);
}
